"""Opening a download, and finding the folders in it that hold submissions."""

import zipfile
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from pathlib import Path

from arena.contest.downloads.members import Member, in_folder, in_zip, open_zip, without_litter
from arena.contest.downloads.senders import Folder, Found, Sender
from arena.contest.downloads.sites import SITES, by_hand
from arena.errors import ArenaError

_MOST_WRAPPERS = 5
"""Folders around the one that the site made."""


@dataclass
class Download:
    senders: list[Sender] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)
    """The files and folders that are nobody's."""


@contextmanager
def opened(
    path: Path,
    names_known: Collection[str],
    is_known: Callable[[Sender], bool],
    zone: tzinfo | None,
) -> Iterator[Download]:
    """`names_known` and `is_known` tell of the roster. A download's members are read later."""
    with ExitStack() as stack:
        if path.is_dir():
            members, name, on_disk = list(in_folder(path)), path.resolve().name, path
        else:
            archive = stack.enter_context(_zip_at(path))
            members, name, on_disk = without_litter(in_zip(archive)), path.stem, None
        if not members:
            raise ArenaError(f"{path} holds no files.")
        top = Folder(name, _by_name(members), on_disk, names_known, zone)
        _search(top, "", is_known, download := Download())
        if not download.senders and not names_known:
            download = Download(by_hand(_unwrapped(top))[0])
        yield download


def _zip_at(path: Path) -> zipfile.ZipFile:
    if not path.is_file():
        raise ArenaError(f"{path}: no such file or folder.")
    try:
        return open_zip(path)
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise ArenaError(
            f"{path} is not a zip file, or was not downloaded whole. Give the course site's zip, "
            "or a folder."
        ) from None


def _by_name(members: list[Member]) -> dict[str, list[Member]]:
    inside = defaultdict(list)
    for member in members:
        inside[member.parts[0]].append(member)
    return dict(inside)


def _inner(folder: Folder, name: str) -> Folder | None:
    members = [m.at(*m.parts[1:]) for m in folder.inside[name] if m.parts[1:]]
    if not members or name in ("", ".."):
        return None
    on_disk = folder.on_disk and folder.on_disk / name
    return replace(folder, name=name, inside=_by_name(members), on_disk=on_disk)


def _unwrapped(folder: Folder) -> Folder:
    for _ in range(_MOST_WRAPPERS):
        if len(folder.inside) == 1:
            folder = _inner(folder, *folder.inside) or folder
    return folder


def _search(folder: Folder, path: str, is_known: Callable[[Sender], bool], into: Download) -> None:
    """Once a folder is found to hold submissions, all that lies deeper is the students' own."""
    senders, used = _in_layout(folder, is_known)
    into.senders += senders
    for name in sorted(folder.inside.keys() - set(used)):
        goes_on = not used and path.count("/") < _MOST_WRAPPERS
        if inner := _inner(folder, name) if goes_on else None:
            _search(inner, f"{path}{name}/", is_known, deeper := Download())
            into.senders += deeper.senders
            into.strays += deeper.strays if deeper.senders else [f"{path}{name}/"]
        elif name not in ("", ".."):
            into.strays.append(f"{path}{name}{'/' * bool(folder.inside[name][0].parts[1:])}")
        else:
            into.strays += [member.shown for member in folder.inside[name]]


def _in_layout(folder: Folder, is_known: Callable[[Sender], bool]) -> Found:
    """That of the site which accounts for most, unless more is named as the roster names people."""
    of_a_site = max((site(folder) for site in SITES), key=lambda found: len(found[1]))
    of_a_person = by_hand(folder)
    return of_a_person if sum(map(is_known, of_a_person[0])) > len(of_a_site[1]) else of_a_site
