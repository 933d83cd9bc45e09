"""The semaphore under multiprocessing's locks and queues, for the threads of one process.

The real one is a file in /dev/shm, where bots could meet.
"""

from _thread import get_ident
from typing import Any

_RECURSIVE = 0


class ThreadSemaphore:
    """Stands in for `_multiprocessing.SemLock`, whose method names it must keep."""

    SEM_VALUE_MAX = 2**31 - 1
    name = None
    """With a name, multiprocessing would start a process to clean it up."""
    handle = 0

    def __init__(self, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> None:
        import threading  # once imported, it adds work to every fork

        if value < 0:
            raise ValueError("a semaphore's value cannot be negative")
        self.kind, self.maxvalue = kind, maxvalue
        self._value = value
        self._held = 0
        self._owner: int | None = None
        self._changed = threading.Condition()

    def acquire(self, block: bool = True, timeout: float | None = None) -> bool:
        with self._changed:
            if not (self.kind == _RECURSIVE and self._is_mine()):
                if not self._changed.wait_for(self._get_value, timeout if block else 0):
                    return False
                self._value -= 1
                self._owner = get_ident()
            self._held += 1
            return True

    def release(self) -> None:
        with self._changed:
            if self.kind == _RECURSIVE and not self._is_mine():
                raise AssertionError("attempt to release recursive lock not owned by thread")
            if self._value >= self.maxvalue:
                raise ValueError("semaphore or lock released too many times")
            self._held -= 1
            if self.kind != _RECURSIVE or not self._held:
                self._value += 1
                self._changed.notify()

    def __enter__(self) -> bool:
        return self.acquire()

    def __exit__(self, *details: Any) -> None:
        self.release()

    def _count(self) -> int:
        return self._held

    def _is_mine(self) -> bool:
        return self._held > 0 and self._owner == get_ident()

    def _get_value(self) -> int:
        return self._value

    def _is_zero(self) -> bool:
        return self._value == 0

    def _after_fork(self) -> None:
        self._held = 0
