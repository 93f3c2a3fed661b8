"""Refuse a command whose outputs would overwrite its input or each other."""

import os
import stat
import sys
import unicodedata
from collections.abc import Mapping
from itertools import combinations
from pathlib import Path

from perce.text import UserError


def check_output_paths(input_path: Path, output_paths: Mapping[str, Path]) -> None:
    """The keys of `output_paths` name the outputs in the error message."""
    for name, path in output_paths.items():
        if is_same_file(path, input_path):
            raise UserError(
                "Writing to {file} would overwrite the data; choose another name.", file=path
            )
        if is_redirected_stdout(path):
            raise create_collision_error(name, "stdout", path)
    for (first_name, first_path), (second_name, second_path) in combinations(
        output_paths.items(), 2
    ):
        if is_same_file(first_path, second_path):
            raise create_collision_error(first_name, second_name, second_path)


def create_collision_error(first_name: str, second_name: str, path: Path) -> UserError:
    return UserError(
        "{first} and {second} would both write to {file}; give each its own file.",
        first=first_name,
        second=second_name,
        file=path,
    )


def is_same_file(first_path: Path, second_path: Path) -> bool:
    """Follow links. Compare the names of new files as macOS and Windows do, ignoring case."""
    if first_path.exists() and second_path.exists():
        return first_path.samefile(second_path)
    if first_path.exists() or second_path.exists():
        return first_path.resolve() == second_path.resolve()
    first_path, second_path = first_path.resolve(), second_path.resolve()
    has_same_name = normalise_name(first_path) == normalise_name(second_path)
    return has_same_name and is_same_file(first_path.parent, second_path.parent)


def normalise_name(path: Path) -> str:
    return unicodedata.normalize("NFD", path.name).casefold()


def is_redirected_stdout(path: Path) -> bool:
    """True if `path` is the regular file to which the shell has redirected stdout."""
    try:
        stdout_stat = os.fstat(sys.stdout.fileno())
        return stat.S_ISREG(stdout_stat.st_mode) and os.path.samestat(stdout_stat, path.stat())
    except OSError:  # `path` does not exist, or stdout has no file descriptor.
        return False
