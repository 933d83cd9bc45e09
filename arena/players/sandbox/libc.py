"""Calls into the C library, for what Python's `os` lacks."""

import ctypes
from functools import cache
from typing import Any


@cache
def function(name: str) -> Any:
    return getattr(ctypes.CDLL(None, use_errno=True), name)


def call(name: str, *arguments: Any) -> int:
    values = [ctypes.c_long(a) if isinstance(a, int) else a for a in arguments]
    result: int = function(name)(*values)
    if result < 0:
        raise OSError(ctypes.get_errno(), name)
    return result
