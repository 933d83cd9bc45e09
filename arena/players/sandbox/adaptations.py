"""Changes to Python's own library, so that ordinary code works in the sandbox.

None of them is a protection, and a bot that undoes one gains nothing.
"""

import _multiprocessing  # type: ignore[import-not-found]
import os
import sys
from collections.abc import Callable, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from arena.players.sandbox.semaphore import ThreadSemaphore

_MOST_CORES = 8
"""A pool starts a thread for each core, and each thread's stack counts towards `memory_mb`."""
_METADATA = ("chmod", "fchmod", "chown", "fchown", "utime")
_HEAP = "multiprocessing.heap"


def adapt() -> None:
    """For a bot's process, or the one that it is forked from."""
    if sys.platform != "linux":
        return
    _multiprocessing.SemLock = ThreadSemaphore
    if _HEAP in sys.modules:
        _keep_out_of_shared_memory(sys.modules[_HEAP])
    else:
        sys.meta_path.insert(0, _HeapImporter())
    for name in _METADATA:
        setattr(os, name, _skipped_in_scratch(getattr(os, name)))
    cpu_count = os.cpu_count
    os.cpu_count = lambda: min(cpu_count() or 1, _MOST_CORES)


def _skipped_in_scratch(change: Callable[..., None]) -> Callable[..., None]:
    """The kernel must refuse every change of mode, owner or time, but copying a file makes one."""

    def skip(path: Any, *arguments: Any, **keywords: Any) -> None:
        try:
            change(path, *arguments, **keywords)
        except PermissionError:
            if isinstance(path, int):
                name = os.readlink(f"/proc/self/fd/{path}")
            else:
                folder = keywords.get("dir_fd")
                start = "" if folder is None else f"/proc/self/fd/{folder}"
                name = os.path.realpath(os.path.join(start, os.fsdecode(path)), strict=True)
            if not (name + os.sep).startswith(os.path.realpath(os.environ["TMPDIR"]) + os.sep):
                raise

    for able in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
        if change in able:
            able.add(skip)
    return skip


def _keep_out_of_shared_memory(heap: ModuleType) -> None:
    """`multiprocessing.Value` and `Array` then use the scratch folder, not /dev/shm."""
    heap.Arena._dir_candidates = []


class _HeapImporter:
    """Waits for the module's import, which is too slow to do for every bot."""

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(fullname, path) if fullname == _HEAP else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _HeapLoader(fullname, spec.loader.path)
        return spec


class _HeapLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _keep_out_of_shared_memory(module)
