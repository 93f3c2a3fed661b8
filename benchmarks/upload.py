"""A 48 MB file, from choosing it to its picture."""

import re
import tempfile
from pathlib import Path
from time import perf_counter

from benchmarks.browser import chromium, opened
from benchmarks.measure import csv_file, note
from tests.harness import Server


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        for rows, features in ((200_000, 32), (8000, 799)):
            (path := Path(folder, "table.csv")).write_bytes(csv_file(rows, features))
            with Server() as server, opened(browser, f"{server.url}/?step=0") as page:
                page.wait_for_timeout(5000)  # Until it has warmed up.
                page.get_by_role("button", name="Open a file").click()
                (box := page.locator("input[type=file]")).wait_for(state="attached")
                began = perf_counter()
                box.set_input_files(path)
                # A locator would look only twice a second.
                page.wait_for_function("document.body.textContent.includes('Use these')")
                page.get_by_role("button", name=re.compile("Use these")).click()
                page.wait_for_function(f"document.querySelector('[data-points=\"{rows}\"]')")
                seconds = perf_counter() - began
                status = Path(f"/proc/{server.process.pid}/status").read_text()
            peak = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1000
            note(f"{rows:,} × {features}", f"{seconds:.1f} s; the server's peak is {peak:.0f} MB")
