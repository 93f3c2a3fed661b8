"""Readers that fail as a native one can. The child process imports this module by name."""

import os
import threading


def abort_process(content):
    os.abort()


def allocate_memory(content, byte_count):
    allocation = b"x" * byte_count
    threading.Event().wait()
    return allocation


def block_process(content):
    threading.Event().wait()
