"""A native reader's failure ends only its child process."""

import io
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

import numpy as np
import psutil
import pytest
from scipy.io import savemat

from perce.data.reading import child_process, isolation
from perce.data.reading.isolation import read_isolated
from perce.data.table import read_table
from perce.text import UserError
from perce.text.style import STYLE, Style
from tests.failing_readers import abort_process, allocate_memory, block_process
from tests.harness import ROOT
from tests.workbooks import build_ods, build_ods_cell, build_ods_row


def build_table(row_count):
    return build_ods(build_ods_row(build_ods_cell(1, 2), repeat_count=row_count))


def test_an_abort_is_a_refusal():
    with pytest.raises(UserError, match="crashed its reader"):
        read_isolated(abort_process, b"")


def test_a_matlab_file_with_an_invalid_data_type_is_refused():
    """SciPy 1.18 has a segmentation fault on this file."""
    file = io.BytesIO()
    savemat(file, {"X": np.eye(3)})
    content = bytearray(file.getvalue())
    content[176] = 0  # The data type of the array's real part.
    with pytest.raises(UserError, match="damaged"):
        read_table(bytes(content))


def test_a_reader_over_the_memory_limit_is_killed(monkeypatch):
    monkeypatch.setattr(isolation, "BASE_MEMORY_BYTES", 60 << 20)
    children = set(psutil.Process().children())
    with pytest.raises(UserError, match="memory limit of 60 MB"):
        read_isolated(allocate_memory, b"", 100 << 20)
    assert set(psutil.Process().children()) <= children


def test_a_blocked_reader_times_out(monkeypatch):
    monkeypatch.setattr(child_process, "TIMEOUT_SECONDS", 0)
    with pytest.raises(UserError, match="timed out"):
        read_isolated(block_process, b"")


def test_threads_each_get_their_own_result():
    row_counts = [2, 3, 4, 5, 6]
    with ThreadPoolExecutor(len(row_counts)) as executor:
        tables = executor.map(read_table, map(build_table, row_counts))
    assert list(map(len, tables)) == row_counts


def test_a_refusal_is_in_the_callers_language():
    context = copy_context()
    context.run(STYLE.set, Style("zh"))
    with pytest.raises(UserError, match="工作簿"):
        context.run(read_table, b"PK\x03\x04 truncated")


def test_a_script_without_a_main_guard_runs_once(tmp_path):
    (tmp_path / "table.ods").write_bytes(build_table(3))
    script = tmp_path / "script.py"
    script.write_text(
        f"import sys; sys.path.insert(0, {str(ROOT)!r})\n"
        "from perce.data.table import read_table\n"
        "print('started')\n"
        "print(len(read_table(open('table.ods', 'rb').read())))\n",
        encoding="utf-8",
    )
    output = subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True)
    assert output.split() == ["started", "3"]
