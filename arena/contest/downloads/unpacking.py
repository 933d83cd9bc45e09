"""One submission's files, in memory, with the archives among them unpacked."""

import gzip
import io
import os
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from arena.contest.downloads.members import (
    MOST_FOLDERS,
    Member,
    Parts,
    in_zip,
    open_zip,
    parts_of,
    without_litter,
)
from arena.errors import ArenaError
from arena.text import clip

MOST_MB, MOST_FILES, MOST_ARCHIVES = 50, 1000, 3
"""The last is of archives inside each other."""
MOST_LISTED = 20_000
"""In all the archives, with the litter."""
ARCHIVE = re.compile(r"(?i)\.(zip|tar|tar\.gz|tgz)$")
_LONGEST_NAME_BYTES = 200

Files = dict[str, bytes]
"""By their paths, which are relative and lead nowhere outside."""


def unpacked(members: list[Member]) -> Files:
    """An archive stays, and what it holds is put in a folder of its name, without the suffix."""
    unpacking = _Unpacking()
    unpacking.add(members, (), 0)
    return unpacking.files


class _Unpacking:
    def __init__(self) -> None:
        self.files: Files = {}
        self._bytes_left = MOST_MB << 20
        self._listed = 0

    def add(self, members: list[Member], within: Parts, archives: int) -> None:
        members = without_litter(members)
        if len(self.files) + len(members) > MOST_FILES:
            raise ArenaError(f"it holds more than the limit of {MOST_FILES:,} files")
        self._require_room(sum(member.size for member in members))
        for member in members:
            _require_inside(member, within)
        for member in sorted(members, key=lambda member: member.is_link):
            path = "/".join((*within, *member.parts))
            data = self._target_of(member, within) if member.is_link else self._read(member)
            if data is None:
                continue
            self._require_room(len(data))
            self._bytes_left -= len(data)
            if self.files.setdefault(path, data) != data:
                raise ArenaError(f"it holds two different files named {clip(path, 80)}")
            if ARCHIVE.search(path) and not member.is_link:
                if archives == MOST_ARCHIVES:
                    raise ArenaError(f"it has more than {MOST_ARCHIVES} archives inside each other")
                folder = parts_of(ARCHIVE.sub("", path))
                self.add(self._listing(member, data), folder, archives + 1)

    def _require_room(self, size: int) -> None:
        if size > self._bytes_left:
            raise ArenaError(f"unpacked, it is larger than the limit of {MOST_MB} MB")

    def _read(self, member: Member) -> bytes:
        return read_member(member, self._bytes_left + 1)

    def _target_of(self, link: Member, within: Parts) -> bytes | None:
        """A link to one of its own files is as good as a copy."""
        target = os.fsdecode(read_member(link, 4096))
        path = posixpath.normpath(posixpath.join(*link.parts[:-1], target.replace("\\", "/")))
        if path.startswith("/") or path.partition("/")[0] == "..":
            raise ArenaError(f"{clip(link.shown, 80)} is a link that leads outside")
        return self.files.get("/".join((*within, path)))

    def _listing(self, member: Member, data: bytes) -> list[Member]:
        with _readable(member):
            if member.shown.lower().endswith(".zip"):
                # Before Python reads the list of names, which for millions would take long.
                self._count(data.count(b"PK\1\2"))
                return in_zip(open_zip(io.BytesIO(data)))
            if data.startswith(b"\x1f\x8b"):
                data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(self._bytes_left + 1)
                self._require_room(len(data))
            return list(self._in_tar(tarfile.TarFile(fileobj=io.BytesIO(data))))

    def _in_tar(self, archive: tarfile.TarFile) -> Iterator[Member]:
        for each in archive:
            self._count(1)
            if parts := parts_of(each.name):
                # The target of a hard link is given from the top of the archive.
                up = "../" * (len(parts) - 1) * (each.islnk() and each.linkname[:1] != "/")
                if each.islnk() or each.issym():
                    target = io.BytesIO(os.fsencode(up + each.linkname))
                    yield Member(parts, 0, target.read, is_link=True)
                elif each.isfile():
                    yield Member(parts, each.size, partial(_read_in_tar, archive, each))

    def _count(self, names: int) -> None:
        self._listed += names
        if self._listed > MOST_LISTED:
            raise ArenaError(f"it holds more than the limit of {MOST_FILES:,} files")


def _read_in_tar(archive: tarfile.TarFile, info: tarfile.TarInfo, most: int) -> bytes:
    stream = archive.extractfile(info)
    return stream.read(most) if stream else b""


def _require_inside(member: Member, within: Parts) -> None:
    shown = clip(member.shown, 80)
    if ".." in member.parts or re.fullmatch(r"|[A-Za-z]:", member.parts[0]):
        raise ArenaError(f"the path {shown} leads outside")
    if len(within) + len(member.parts) - 1 > MOST_FOLDERS:
        raise ArenaError(f"it has more than {MOST_FOLDERS} folders inside each other")
    for part in member.parts:
        if "\0" in part or len(part.encode(errors="replace")) > _LONGEST_NAME_BYTES:
            raise ArenaError(f"{shown} cannot be the name of a file")


def read_member(member: Member, most: int) -> bytes:
    with _readable(member):
        return member.read(most)


@contextmanager
def _readable(member: Member) -> Iterator[None]:
    shown = clip(member.shown, 80)
    try:
        yield
    except ArenaError as error:
        raise ArenaError(f"{shown} cannot be read: {error}") from None
    except _DAMAGE as error:
        why = getattr(error, "strerror", None) or "it is damaged, or not what its name says"
        raise ArenaError(f"{shown} cannot be read: {why}") from None


_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, OSError, EOFError, ValueError),
    *(RuntimeError, OverflowError, IndexError),
)
