"""Machine code, kept between runs and loaded without Numba.

Numba's own cache goes by a function's path and date, which would miss on every run's snapshot of a
bot and overlook an edit of its helpers. It also needs Numba, whose start-up costs more than
thousands of games.
"""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import llvmlite.binding as llvm

ENTRY = "arena_entry"
_CHECK_SIZE = hashlib.sha256().digest_size
_loaded: dict[str, tuple[int, object]] = {}


class MachineCode(NamedTuple):
    """An object file that defines `ENTRY`."""

    data: bytes
    needs_numba: bool
    """Whether it calls Numba's run-time library, as it does to make a list."""


def address_of(key: str, build: Callable[[], MachineCode]) -> int:
    """Where the code with this key starts in memory. `build` runs if the cache lacks it."""
    if key not in _loaded:
        name = hashlib.sha256(f"{_toolchain()} {key}".encode()).hexdigest()
        folder = _folder()
        code = _read(folder / name) if folder else None
        if code is None:
            code = build()
            if folder:
                _write(folder / name, code)
        _loaded[key] = _link(code)
    return _loaded[key][0]


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    cpu, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(cpu=cpu, features=features, opt=3, jit=True)


@cache
def _processor() -> tuple[str, str]:
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        return llvm.get_host_cpu_name(), ""


@cache
def _toolchain() -> str:
    """All that the code depends on, apart from the bot."""
    package = Path(__file__).parents[1]
    sources = [*sorted(package.glob("compiled/**/*.py")), package / "rng.py"]
    sources += sorted(package.glob("games/war/*.py"))
    if (numba := find_spec("numba")) and numba.origin:
        sources += Path(numba.origin).parent.glob("_version.py")
    digest = hashlib.sha256(b"\0".join(path.read_bytes() for path in sources)).hexdigest()
    return f"{digest} {sys.version} {llvm.llvm_version_info} {_processor()}"


def _folder() -> Path | None:
    """The first place that can be written and is this user's alone, since its files are run."""
    user = os.getuid() if hasattr(os, "getuid") else None
    default = "~/Library/Caches" if sys.platform == "darwin" else "~/.cache"
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser(default)
    folders = [Path(caches, "arena", "compiled")]
    with suppress(OSError):
        folders.append(Path(tempfile.gettempdir(), f"arena-compiled-{user}"))
    for folder in filter(Path.is_absolute, folders):
        with suppress(OSError):
            folder.mkdir(0o700, parents=True, exist_ok=True)
            status = folder.lstat()
            private = user is None or (status.st_uid == user and not status.st_mode & 0o022)
            if private and os.access(folder, os.W_OK):
                return folder
    return None


def _read(path: Path) -> MachineCode | None:
    try:
        content = path.read_bytes()
    except OSError:
        return None
    check, body = content[:_CHECK_SIZE], content[_CHECK_SIZE:]
    intact = body and hashlib.sha256(body).digest() == check
    return MachineCode(body[1:], bool(body[0])) if intact else None


def _write(path: Path, code: MachineCode) -> None:
    body = bytes([code.needs_numba]) + code.data
    # A full disk costs only another compilation. Workers that race each write a draft of their own.
    with suppress(OSError), tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder, "draft")
        draft.write_bytes(hashlib.sha256(body).digest() + body)
        draft.replace(path)


def _link(code: MachineCode) -> tuple[int, object]:
    """The entry's address, and the object that keeps its memory alive."""
    if code.needs_numba:
        from numba.core.registry import cpu_target
        from numba.core.runtime import rtsys

        rtsys.initialize(cpu_target.target_context)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code.data))
    engine.finalize_object()
    address = engine.get_function_address(ENTRY)
    if not address:
        raise RuntimeError("the machine code could not be linked")
    return address, engine
