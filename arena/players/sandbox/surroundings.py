"""What a bot's process is given: the paths that it may read, and its environment."""

import os
import site
import sys
import sysconfig
from functools import cache, lru_cache
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[2]

_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/zoneinfo", "/usr/share/locale", "/etc/localtime", "/dev/urandom", "/dev/random"),
    *("/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu", "/dev/zero"),
    *("/etc/os-release", "/etc/timezone"),
    # Python's mimetypes fails on any of these that exists but cannot be read.
    *(
        f"{folder}/mime.types"
        for folder in ("/etc", "/etc/httpd", "/etc/httpd/conf", "/etc/apache", "/etc/apache2")
    ),
    *(f"/usr/local/etc/{folder}mime.types" for folder in ("", "httpd/conf/")),
)
_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS")


@cache
def python_path() -> list[str]:
    """The standard library and the installed packages; never a folder such as the workspace."""
    stdlib = Path(os.__file__).parent
    installed = {
        *site.getsitepackages(),
        site.getusersitepackages(),
        sysconfig.get_path("platstdlib"),
    }
    return [
        entry
        for entry in sys.path
        if entry in installed
        or Path(entry).is_relative_to(stdlib)
        or Path(entry).name in ("site-packages", "dist-packages", "lib-dynload")
    ]


def readable(extra: list[str], private: list[str]) -> list[str]:
    """Python, its libraries and `extra`, less everything inside the `private` folders."""
    return list(_readable(tuple(extra), tuple(private)))


@lru_cache(maxsize=32)
def _readable(extra: tuple[str, ...], private: tuple[str, ...]) -> list[str]:
    libraries = [os.path.join(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
    paths = {*python_path(), *libraries, str(PACKAGE), *_SYSTEM, *extra}
    hidden = [Path(folder).resolve() for folder in private]
    real = {Path(path).resolve() for path in paths if os.path.exists(path)}
    found = {Path(part) for path in real for part in _around(path, hidden)}
    # Each path is a rule that every process must add, so none that another covers is kept.
    return sorted(str(path) for path in found if found.isdisjoint(path.parents))


def _around(path: Path, hidden: list[Path]) -> list[str]:
    """Landlock has no exceptions to a rule, so a folder that holds a private one is split up."""
    if not any(folder.is_relative_to(path) for folder in hidden):
        return [str(path)]
    if path in hidden:
        return []
    children = [child for child in path.iterdir() if not child.is_symlink()]
    return [found for child in children for found in _around(child, hidden)]


def scratch_variables(scratch: str) -> dict[str, str]:
    return dict.fromkeys(("HOME", "TMPDIR", "NUMBA_CACHE_DIR"), scratch)


def environment() -> dict[str, str]:
    passed = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
    return {
        **passed,
        **dict.fromkeys(_ONE_THREAD, "1"),
        **dict.fromkeys(("USER", "LOGNAME"), "bot"),
        "PATH": os.defpath,
        "LANG": "C.UTF-8",
        "PYTHONUTF8": "1",
        # Otherwise the order of a set of cards would differ from one process to the next.
        "PYTHONHASHSEED": "0",
        "PERL_HASH_SEED": "0",
    }
