"""The files of a folder or an archive, listed without reading them and without following links.

Nothing is ever written to a path that an archive names, until that path has been checked.
"""

import os
import stat
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from arena.errors import ArenaError
from arena.files import CLUTTER
from arena.plugins.finding import normal

MOST_FOLDERS = 20
"""One inside the other, in a submission."""
_LITTER = CLUTTER | {"Thumbs.db", "desktop.ini", "site-packages", "venv"}
_OF_A_VIRTUAL_ENVIRONMENT = "pyvenv.cfg"

Parts = tuple[str, ...]


@dataclass(frozen=True)
class Member:
    parts: Parts
    """Its path. An absolute one starts with an empty part."""
    size: int
    read: Callable[[int], bytes]
    """At most so many bytes. A link reads as the path that it leads to."""
    is_link: bool = False

    @property
    def shown(self) -> str:
        return "/".join(self.parts)

    def at(self, *parts: str) -> "Member":
        return replace(self, parts=parts)


def parts_of(path: str) -> Parts:
    first, *rest = normal(path).replace("\\", "/").split("/")
    return tuple([part for part in (first, *filter(None, rest)) if part != "."])


def is_litter(name: str) -> bool:
    return name in _LITTER or (name.startswith(".") and name != "..")


def without_litter(members: list[Member]) -> list[Member]:
    """A path that leads outside stays, so that it is refused."""
    environments = {m.parts[:-1] for m in members if m.parts[-1] == _OF_A_VIRTUAL_ENVIRONMENT}
    depths = {len(parts) for parts in environments} - {0}

    def is_wanted(parts: Parts) -> bool:
        inside = any(parts[:depth] in environments for depth in depths)
        return ".." in parts or not (inside or any(map(is_litter, parts)))

    return [member for member in members if is_wanted(member.parts)]


def in_folder(folder: Path, parts: Parts = ()) -> Iterator[Member]:
    try:
        with os.scandir(folder) as listing:
            found = sorted(listing, key=lambda each: each.name)
    except OSError as error:
        yield Member((*parts, "*"), 0, partial(_refuse, error.strerror))
        return
    if len(parts) > 1 and any(each.name == _OF_A_VIRTUAL_ENVIRONMENT for each in found):
        return
    for each in (each for each in found if not is_litter(each.name)):
        own = (*parts, normal(each.name))
        if each.is_symlink():
            yield Member(own, 0, partial(_target_of, each.path), is_link=True)
        elif each.is_file():
            yield Member(own, each.stat().st_size, partial(_read_file, each.path))
        elif each.is_dir() and len(own) > 2 * MOST_FOLDERS:
            yield Member(own, 0, partial(_refuse, "it lies too deep"))
        elif each.is_dir():
            yield from in_folder(Path(each.path), own)


def _refuse(why: str | None, most: int) -> bytes:
    raise ArenaError(why)


def _target_of(link: str, most: int) -> bytes:
    return os.fsencode(os.readlink(link))


def _read_file(path: str, most: int) -> bytes:
    with open(path, "rb") as stream:
        return stream.read(most)


def in_zip(archive: zipfile.ZipFile) -> list[Member]:
    return [
        Member(parts, each.file_size, partial(_read_zipped, archive, each), _is_link(each))
        for each in archive.infolist()
        if not each.filename.endswith(("/", "\\")) and (parts := parts_of(each.filename))
    ]


def open_zip(file: Path | IO[bytes]) -> zipfile.ZipFile:
    try:
        # macOS writes names in UTF-8, and does not say so.
        return zipfile.ZipFile(file, metadata_encoding="utf-8")
    except UnicodeDecodeError:
        return zipfile.ZipFile(file)


def _is_link(info: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(info.external_attr >> 16)


def _read_zipped(archive: zipfile.ZipFile, info: zipfile.ZipInfo, most: int) -> bytes:
    if info.flag_bits & 1:
        raise ArenaError("it has a password")
    # For the other methods, Python unpacks without limit however little is asked for.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ArenaError("it is packed by an unusual method. Make an ordinary zip")
    with archive.open(info) as stream:
        return stream.read(most)
