"""How each course site lays out a download: whose each file is, and when it came."""

import os
import re
import subprocess
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from arena.contest.downloads.canvas import canvas
from arena.contest.downloads.members import Member, Parts
from arena.contest.downloads.senders import Attempt, Folder, Found, Sender
from arena.contest.downloads.unpacking import read_member
from arena.contest.roster import key, letters_of
from arena.dates import to_moment
from arena.decoding import decode_text
from arena.documents import Node, parse
from arena.errors import ArenaError

_METADATA = "submission_metadata.yml"
_MOST_METADATA_BYTES = 200_000_000
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<number>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_BLACKBOARD = re.compile(r"(?P<who>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))")


def _within(members: Iterable[Member], own_name: str | None = None) -> list[Member]:
    """Without the site's folder, or with the file's own name in place of the site's."""
    first: Parts = (own_name,) if own_name else ()
    return [m.at(*first, *m.parts[1:]) if first or m.parts[1:] else m for m in members]


def moodle(folder: Folder) -> Found:
    senders: dict[str, Sender] = {}
    for match, members in (found := list(folder.matching(_MOODLE))):
        number = match["number"]
        new = Sender(match[0], [key("participant", number)], f"Participant {number}", match["name"])
        sender = senders.setdefault(number, new)
        sender.attempts = sender.attempts or [Attempt("Moodle", [])]
        sender.attempts[0].members.extend(_within(members, match["file"]))
    return list(senders.values()), [match[0] for match, _ in found]


def blackboard(folder: Folder) -> Found:
    found = list(folder.matching(_BLACKBOARD))
    names = dict(filter(None, (_in_receipt(members[0]) for m, members in found if not m["file"])))
    start = _common_start({match["who"] for match, _ in found}, "_", {*folder.names_known, *names})
    files: dict[str, dict[str, list[Member]]] = defaultdict(lambda: defaultdict(list))
    used = []
    for match, members in found:
        if match["who"].startswith(start) and _stamp(match["time"], None):
            used.append(match[0])
            files[match["who"]][match["time"]] += _within(members, match["file"]) * bool(
                match["file"]
            )
    senders = []
    for who, by_time in files.items():
        user, times = who.removeprefix(start), {t: _stamp(t, folder.zone) for t in sorted(by_time)}
        attempts = [_timed("Blackboard", by_time[text], time) for text, time in times.items()]
        keys = [key(kind, user) for kind in ("username", "id", "mailbox")]
        name = names.get(key("", user)[1], "")
        senders.append(Sender(f"{who}_attempt_{max(by_time)}", keys, user, name, attempts))
    return senders, used


def _in_receipt(receipt: Member) -> tuple[str, str] | None:
    """Its first line is as in `Name: Ada Byron (abyron)`. Returns the username, and the name."""
    try:
        text = read_member(receipt, 1000).decode(errors="replace")
    except ArenaError:
        return None
    found = re.match(r"[^:\n]*: *(.*?) *\(([^()\n]+)\)\s*$", text.partition("\n")[0])
    return (key("", found[2])[1], found[1]) if found else None


def _stamp(text: str, zone: tzinfo | None) -> datetime | None:
    try:
        return datetime.strptime(text, "%Y-%m-%d-%H-%M-%S").replace(tzinfo=zone).astimezone(zone)
    except (ValueError, OverflowError):
        return None


def _timed(site: str, members: list[Member], time: datetime | None) -> Attempt:
    return Attempt(site, members, time, time.timestamp() if time else None)


def _common_start(names: Collection[str], joint: str, users: Collection[str]) -> str:
    """The assignment's part of names such as `hw_1_jo_ann`, where a username may hold `joint`."""
    starts = Counter(
        (name[: at + 1], key("", name[at + 1 :])[1] in users)
        for name in names
        for at, character in enumerate(name)
        if character == joint
    )
    if with_a_user := [(n, -len(start), start) for (start, fits), n in starts.items() if fits]:
        return max(with_a_user)[2]
    return max(((n, len(start), start) for (start, _), n in starts.items()), default=(0, 0, ""))[2]


def gradescope(folder: Folder) -> Found:
    submissions = {m[0]: members for m, members in folder.matching(re.compile(r"submission_\d+"))}
    if _METADATA not in folder.inside:
        if submissions and len(submissions) == len(folder.inside):
            raise ArenaError(
                f"{folder.name} has no {_METADATA}, which says whose each submission is. Give the "
                "whole of Gradescope's export."
            )
        return [], []
    metadata = folder.inside[_METADATA][0]
    text = None if metadata.is_link else decode_text(read_member(metadata, _MOST_METADATA_BYTES))
    senders, used = [], [_METADATA]
    for name_node, node in parse((text or "").lstrip("\ufeff"), _METADATA, 10**7).pairs(_METADATA):
        name, facts = name_node.text("a submission"), _symbols(node)
        attempt = _timed("Gradescope", _within(submissions.get(name, [])), _created(facts))
        for submitter in facts["submitters"].items("submitters") if "submitters" in facts else ():
            given = {k: str(v.value).strip() for k, v in _symbols(submitter).items()}
            sid, email = given.get("sid", ""), given.get("email", "")
            keys = [key(k, v) for k, v in (("email", email), ("id", sid), ("number", sid)) if v]
            who = given.get("name", "")
            senders.append(Sender(name, keys, sid or email or who, who, [attempt]))
            used.append(name)
    return senders, used


def _symbols(node: Node) -> dict[str, Node]:
    """Ruby writes its keys as `:name`."""
    pairs = node.pairs("a submission")
    return {k.text("a key").lstrip(":"): value for k, value in pairs if not value.is_empty}


def _created(facts: dict[str, Node]) -> datetime | None:
    if "created_at" not in facts:
        return None
    text = facts["created_at"].text("created_at")
    with facts["created_at"].blamed():
        return to_moment(text, UTC)


def classroom(folder: Folder) -> Found:
    """Its folder may have been renamed, and then the roster must show what the names start with."""
    repositories = [name for name, members in folder.inside.items() if members[0].parts[1:]]
    start = folder.name.removesuffix("submissions")
    if not (
        folder.name.endswith("-submissions") and any(n.startswith(start) for n in repositories)
    ):
        start = _common_start(repositories, "-", folder.names_known)
        users = [key("", n.removeprefix(start))[1] for n in repositories if n.startswith(start)]
        known = sum(user in folder.names_known for user in users)
        if not start or known <= sum(key("", n)[1] in folder.names_known for n in repositories):
            return [], []
    senders = []
    for name in (name for name in repositories if name.startswith(start)):
        user = name.removeprefix(start)
        keys = [key(kind, user) for kind in ("github", "username", "id", "mailbox")]
        time = _last_commit(folder.on_disk / name / ".git") if folder.on_disk else None
        # A commit's time is its author's word, so it does not say which download is the newer.
        attempt = Attempt("GitHub Classroom", _within(folder.inside[name]), time)
        senders.append(Sender(name, [*keys, key("group", letters_of(user))], user, "", [attempt]))
    return senders, [sender.shown for sender in senders]


def _last_commit(git_folder: Path) -> datetime | None:
    """This command runs no hook or filter, and with no protocol allowed it fetches nothing."""
    if git_folder.is_symlink() or not git_folder.is_dir():
        return None
    command = ["git", f"--git-dir={git_folder}", "cat-file", "commit", "HEAD"]
    environment = {"PATH": os.environ.get("PATH", ""), "GIT_ALLOW_PROTOCOL": ""}
    try:
        text = subprocess.run(command, env=environment, capture_output=True, timeout=10).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    seconds = re.search(rb"(?m)^committer .*> (\d{1,10}) [+-]\d{4}$", text)
    return seconds and datetime.fromtimestamp(int(seconds[1]), UTC)


def by_hand(folder: Folder) -> Found:
    """A file or a folder for each student, whose name is or starts with one of theirs."""
    senders: dict[str, Sender] = {}
    inside = {name: members for name, members in folder.inside.items() if name not in ("", "..")}
    for name, members in inside.items():
        stem = name if members[0].parts[1:] else re.sub(r"(?i)(\.py|\.tar)?\.[a-z]{1,5}$", "", name)
        starts = [stem[: joint.start()] for joint in re.finditer(r"[-_ .(]|$", stem)]
        who = next((s for s in reversed(starts) if key("", s)[1] in folder.names_known), stem)
        kinds = "id", "number", "username", "github", "email", "mailbox", "alias"
        new = Sender(name, [key(kind, who) for kind in kinds], who, who, [Attempt("", [])])
        new.words = re.findall(r"[^\W_]+", stem)[:20]
        senders[name] = new
        new.attempts[0].members.extend(_within(members))
    return list(senders.values()), list(inside)


SITES: tuple[Callable[[Folder], Found], ...] = (gradescope, moodle, blackboard, canvas, classroom)
