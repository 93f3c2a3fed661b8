"""Run a native reader in a child process, so that its abort or runaway memory ends only the child.

The child is a new interpreter that imports only the reader. Unlike `multiprocessing`, this never
forks a threaded server and never imports the caller's `__main__`.
"""

import pickle
import sys
from collections.abc import Callable

from perce.text import UserError
from perce.text.style import STYLE

BASE_MEMORY_BYTES = 420 * 1024 * 1024
MEMORY_BYTES_PER_FILE_BYTE = 20
"""The child's resident memory is limited to BASE_MEMORY_BYTES plus this multiple of the file."""


def read_isolated[Result](
    reader: Callable[..., Result], content: bytes, *arguments: object
) -> Result:
    """Return `reader(content, *arguments)`, or raise its UserError.

    `reader` must be a module-level function. Pyodide has no processes, so there it is called
    directly.
    """
    if sys.platform == "emscripten":
        return reader(content, *arguments)
    from perce.data.reading.child_process import run_child

    request = pickle.dumps((STYLE.get(), reader, (content, *arguments)))
    max_memory_bytes = BASE_MEMORY_BYTES + MEMORY_BYTES_PER_FILE_BYTE * len(content)
    code = f"from {__name__} import serve_request; serve_request()"
    response = run_child(code, request, max_memory_bytes)
    result: Result
    result, error_message = pickle.loads(response)
    if error_message is not None:
        raise UserError("{reason}", reason=error_message)
    return result


def serve_request() -> None:
    """The child's entry point: one pickled request on stdin, one pickled response on stdout."""
    style, reader, arguments = pickle.load(sys.stdin.buffer)
    STYLE.set(style)
    response: tuple[object, str | None]
    try:
        response = (reader(*arguments), None)
    except UserError as error:
        response = (None, str(error))
    pickle.dump(response, sys.stdout.buffer)
