"""Run Python code in a child process, with limits on its memory and its time."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import psutil

from perce.text import UserError

TIMEOUT_SECONDS = 120
"""Ends a reader that is in an infinite loop. The largest valid file takes a few seconds."""
_POLL_SECONDS = 0.01
_PACKAGE_PARENT = Path(__file__).absolute().parents[3]
_CHILD_SEMAPHORE = threading.BoundedSemaphore(max(2, os.process_cpu_count() or 1))
"""Bounds the total memory of simultaneous uploads."""


def run_child(code: str, request: bytes, max_memory_bytes: int) -> bytes:
    """Run `code` with `request` on stdin and return its stdout. Any failure is a UserError."""
    with _CHILD_SEMAPHORE, _start_child(code) as child, ThreadPoolExecutor(1) as executor:
        try:
            output = executor.submit(child.communicate, request)
            deadline = time.monotonic() + TIMEOUT_SECONDS
            while not wait([output], _POLL_SECONDS).done:
                _check_child(child.pid, max_memory_bytes, deadline)
        finally:
            child.kill()
    stdout, stderr = output.result()
    if child.returncode:
        raise UserError(
            "The file crashed its reader (exit status {status}), so it is probably damaged; "
            "save it again, or as CSV.",
            status=child.returncode,
        ) from ChildProcessError(stderr.decode(errors="replace"))
    return stdout


def _start_child(code: str) -> subprocess.Popen[bytes]:
    # -S keeps .pth files and sitecustomize from writing to stdout, so sys.path is passed instead.
    # It may not hold the package, after an import hook or a change of directory.
    import_paths = [*map(str, sys.path), str(_PACKAGE_PARENT)]
    script = f"import sys; sys.path[:] = sys.argv[1:]; {code}"
    try:
        return subprocess.Popen(
            [sys.executable, "-S", "-c", script, *import_paths],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1", "RUST_BACKTRACE": "0"},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError as error:
        raise UserError(
            "The process that reads the file could not start ({error}); save the table as CSV.",
            error=error,
        ) from error


def _check_child(pid: int, max_memory_bytes: int, deadline: float) -> None:
    if _measure_resident_bytes(pid) > max_memory_bytes:
        raise UserError(
            "Reading the file takes over the memory limit of {mb} MB; save the table as CSV.",
            mb=max_memory_bytes >> 20,
        )
    if time.monotonic() > deadline:
        raise UserError(
            "Reading the file timed out after {seconds} seconds; save the table as CSV.",
            seconds=TIMEOUT_SECONDS,
        )


def _measure_resident_bytes(pid: int) -> int:
    """Polled, because RLIMIT_AS is not portable and also counts reserved, untouched memory."""
    with suppress(psutil.Error):  # The child may have exited since the last poll.
        processes = [psutil.Process(pid)]
        if sys.platform == "win32":  # A virtual environment's python.exe is only a launcher.
            processes += processes[0].children()
        return sum(process.memory_info().rss for process in processes)
    return 0
