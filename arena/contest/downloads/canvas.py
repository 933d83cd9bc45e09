"""Canvas's download, in which only the files' numbers tell one attempt from the next."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from arena.contest.downloads.members import Member
from arena.contest.downloads.senders import Attempt, Folder, Found, Sender
from arena.contest.roster import key

_FILE = re.compile(
    r"(?P<name>.*?)_(?P<late>LATE_|late_)?(?P<user>\d+)_"
    r"(?:(?P<number>\d{1,15})_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
)
_ADDED_TO_A_REPEAT = re.compile(
    r"(-\d{1,3})?(-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})?(?=(\.py|\.tar)?\.[^.]+$)"
)
_CODE = re.compile(r"(?i)\.(py|py\.txt|ipynb|zip|tar|tar\.gz|tgz)$")


class _File(NamedTuple):
    number: int
    is_late: bool
    given_name: str
    member: Member

    @property
    def name(self) -> str:
        """As its author had it."""
        return _ADDED_TO_A_REPEAT.sub("", self.given_name) or self.given_name


def canvas(folder: Folder) -> Found:
    files: dict[str, list[_File]] = defaultdict(list)
    names = {}
    for match, (member, *_) in folder.matching(_FILE):
        # Under anonymous grading, the number is not the student's id.
        if match["name"] != "anon" and not member.parts[1:]:
            number, name = int(match["number"] or 0), match["file"] or match["page"]
            files[match["user"]].append(_File(number, bool(match["late"]), name, member))
            names[match["user"]] = match["name"]
    senders = []
    for user, own in files.items():
        own.sort(key=lambda file: file.number)
        keys = [key("canvas", user), key("id", user)]
        senders.append(Sender(own[-1].member.shown, keys, user, names[user], list(_attempts(own))))
    return senders, [file.member.shown for own in files.values() for file in own]


def _attempts(files: list[_File]) -> Iterator[Attempt]:
    """Each has the earlier files too, since a student may send only the one that has changed."""
    so_far: dict[str, Member] = {}
    for together in _in_uploads(files):
        new = {file.name: file.member.at(file.name) for file in together}
        # Data such as level-2.txt may have had its number from the start.
        data = (file for file in together if not _CODE.search(file.name))
        new |= {file.given_name: file.member.at(file.given_name) for file in data}
        earlier, last = frozenset(so_far.keys() - new), together[-1]
        so_far |= new
        yield Attempt(
            "Canvas", list(so_far.values()), None, last.number, last.is_late, earlier=earlier
        )


def _in_uploads(files: list[_File]) -> list[list[_File]]:
    """Files whose numbers follow each other came together, unless one replaces another."""
    uploads = [files[:1]]
    for file in files[1:]:
        before = uploads[-1][-1]
        replaces = _CODE.search(file.name) and any(f.name == file.name for f in uploads[-1])
        if file.number > before.number + 1 or file.is_late != before.is_late or replaces:
            uploads.append([])
        uploads[-1].append(file)
    return uploads
