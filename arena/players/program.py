"""A bot in any language: a program that reads and writes one JSON object a line."""

import json
import os
import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.games.interface import Outcome
from arena.players.answers import as_answer
from arena.players.isolated import IsolatedPlayer
from arena.players.output import MANY_TICKETS, NO_TICKET
from arena.players.player import PlayerLost
from arena.players.process import BotProcess
from arena.plugins.source import PROGRAM_ENTRY, BotSource
from arena.text import clip, printable

PROTOCOL = 1
_SEED_BITS = 32
"""Any language can hold such a number, JavaScript too."""
_SHARED_BY_RUNTIMES = (
    "/etc/ssl/openssl.cnf",
    "/usr/share/nodejs",
    "/usr/share/java",
    "/usr/share/icu",
)


def jsonable(value: Any) -> Any:
    """The `default` for `json.dumps` of views, options and outcomes."""
    if isinstance(value, Fraction):
        return float(value)
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    if hasattr(value, "items"):
        return dict(value)
    if hasattr(value, "__dataclass_fields__"):
        return {name: getattr(value, name) for name in value.__dataclass_fields__}
    return list(value) if isinstance(value, Sequence) else str(value)


_encode = json.JSONEncoder(separators=(",", ":"), default=jsonable).encode


def read_command(source: BotSource) -> tuple[list[str], list[str]]:
    """The command of a bot.yaml, and the paths outside the bot's folder that it needs."""
    from arena.documents import parse, read_text

    shown = f"{source.shown}/{PROGRAM_ENTRY}"
    file = Path(source.path, PROGRAM_ENTRY)
    if file.is_symlink():
        raise ArenaError(f"{shown}: it must be a file, not a link.")
    try:
        text = read_text(file, 100_000)
    except ArenaError as error:
        raise ArenaError(str(error).replace(str(file), shown)) from None
    root = parse(text, shown, 1000)
    node = root.fields(PROGRAM_ENTRY, ["command"]).get("command")
    if node is None:
        root.fail("it needs a command, such as: command: node bot.js")
    try:
        listed = (
            [item.text("a word of the command") for item in node.items("")]
            if node.is_list
            else None
        )
        name, *arguments = shlex.split(node.text("command")) if listed is None else listed
    except ValueError:
        node.fail("the command is empty, or a quote in it is not closed.")
    own = Path(source.path, name)
    if own.is_file() and own.resolve().is_relative_to(source.path):
        own.chmod(own.stat().st_mode | 0o100)  # a zip file or an upload form loses this bit
        with own.open("rb") as program:
            first = program.readline(200)
        if not first.startswith(b"#!"):
            return [str(own), *arguments], []
        words = [w for w in first[2:].decode(errors="replace").split() if Path(w).name != "env"]
        name, arguments = Path(words[0] if words else "").name, [*words[1:], str(own), *arguments]
    found = _installed(name)
    if found is None:
        node.fail(
            f'"{clip(name, 60)}" is neither a file in the bot\'s folder nor a program on the PATH.'
        )
    libraries = [found.parents[1] / "lib"] if found.parent.name == "bin" else []
    return [str(found), *arguments], [*map(str, (found, *libraries)), *_SHARED_BY_RUNTIMES]


def _installed(name: str) -> Path | None:
    """Only from the PATH: any other path could open up a folder of its author's choosing."""
    folders = [*os.get_exec_path(), *os.defpath.split(os.pathsep), os.path.dirname(sys.executable)]
    if os.path.dirname(name) not in ("", *folders):
        return None
    found = shutil.which(name, path=os.pathsep.join(filter(os.path.isabs, folders)))
    if found and re.fullmatch(r"python3?", name):
        with open(found, "rb") as program:
            if program.read(2) == b"#!":  # a version manager's shim, which would need a process
                found = sys.executable
    return Path(found).resolve() if found else None


class ProgramPlayer(IsolatedPlayer):
    """Implements `Player`. Lines that need no answer go out with the next that do."""

    def _launch(self) -> None:
        source = self.entry.source
        try:
            command, runtime = read_command(source)
        except ArenaError as error:
            raise PlayerLost("load", printable(str(error))) from None
        process = self.process = BotProcess(
            source, self.confinement, self.transcript, command, runtime
        )
        self._unsent: list[object] = []
        self._ids: dict[int, str] = {}
        opening = {
            "protocol": PROTOCOL,
            "game": self.game.name,
            "options": self.game.options,
            "params": self.entry.params,
        }
        (reply,) = self._exchange([opening], [], 1)
        if not isinstance(reply, dict) or reply.get("ready") is not True:
            raise process.broke('its first line must be {"ready": true}')
        self.declared = {"finish": True}

    def _exchange(self, messages: list[object], tickets: list[int], lines: int) -> list[Any]:
        process = self.process
        assert process
        request = "".join([_encode(message) + "\n" for message in self._unsent + messages])
        self._unsent = []
        if process.label is None or tickets:
            process.label = (
                tickets[0] if len(tickets) == 1 else MANY_TICKETS if tickets else NO_TICKET
            )
        replies = process.exchange(
            request.encode(),
            tickets,
            lines=lines,
            loading=bool(lines and not tickets),
            progress=lambda count: tickets[count] if count < len(tickets) else -1,
        )
        return list(map(process.parse, replies))

    def begin(self, seed: int) -> None:
        if self.running and self._ids:
            self.stop()  # the protocol has no way to call a game off
        super().begin(seed)

    def start(self, tickets: list[int], seats: list[int], seeds: list[int]) -> Sequence[Any]:
        self.load()
        for ticket, seat, seed in zip(tickets, seats, seeds):
            self._ids[ticket] = name = f"{seed >> 64:016x}"
            self._unsent.append({"id": name, "start": {"seat": seat, "seed": seed % 2**_SEED_BITS}})
        return ()

    def act(self, tickets: list[int], views: list[Any]) -> list[Any]:
        self.moves += len(tickets)
        return self.consult(tickets, list(map(self.game._unpack_view, views)))

    def consult(self, tickets: list[int], views: list[Any]) -> list[Any]:
        assert self.process
        names = [self._ids[ticket] for ticket in tickets]
        messages: list[object] = [{"id": n, "view": v._fields()} for n, v in zip(names, views)]
        answers = []
        for name, reply in zip(names, self._exchange(messages, tickets, len(tickets))):
            if not isinstance(reply, dict) or reply.get("id") != name or "action" not in reply:
                raise self.process.broke(
                    'each view needs one line, in order: {"id": ..., "action": ...}'
                )
            answers.append(as_answer(reply["action"]))
        return answers

    def finish(self, tickets: list[int], outcomes: Sequence[Outcome | None]) -> Sequence[Any]:
        for ticket, outcome in zip(tickets, outcomes) if self.running else ():
            name = self._ids.pop(ticket, None)
            if name and outcome:
                self._unsent.append({"id": name, "outcome": outcome})
        return ()

    def end(self) -> bool:
        if self.running and self._unsent:
            with suppress(PlayerLost):
                self._exchange([], [], 0)
        return False
