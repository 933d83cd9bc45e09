"""How many bots' processes this machine lets one worker keep."""

import os
import resource
from contextlib import suppress
from pathlib import Path

_FILES_PER_PROCESS = 4
_FILES_OF_THE_WORKER = 40
_MOST_PROCESSES = 2000


def allow_all_files() -> None:
    """Raise this process's limit on open files as far as it may."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _FILES_OF_THE_WORKER + _FILES_PER_PROCESS * _MOST_PROCESSES
    wanted = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def most_processes() -> int:
    """By the limit on open files."""
    files = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    return max(min((files - _FILES_OF_THE_WORKER) // _FILES_PER_PROCESS, _MOST_PROCESSES), 1)


def most_idle_processes(workers: int) -> int:
    """Between batches, the workers together also leave half of any limit on processes free."""
    limits = [resource.getrlimit(resource.RLIMIT_NPROC)[0], _of_the_container("pids.max")]
    return min([most_processes(), *(limit // (2 * workers) for limit in limits if limit > 0)])


def most_idle_bytes(workers: int) -> int:
    """Between batches, the workers together hold a third of the memory at most."""
    limits = (
        os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE"),
        _of_the_container("memory.max"),
    )
    return min(limit for limit in limits if limit > 0) // (3 * workers)


def _of_the_container(name: str) -> int:
    try:
        return int(Path("/sys/fs/cgroup", name).read_text())
    except (OSError, ValueError):
        return 0
