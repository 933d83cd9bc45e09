"""A bot in a sandboxed process, which is started when needed and again after it is lost."""

import pickle
from abc import abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from arena.games.catalog import spec_of
from arena.games.interface import Game, Outcome, View
from arena.games.packing import packing_of
from arena.players.answers import all_plain, as_answer
from arena.players.messages import (
    MOST_USUAL_REPLIES,
    SMALL_NUMBERS,
    USUAL_REPLY_BYTES,
    WORDS,
    frame,
)
from arena.players.output import Transcript
from arena.players.player import Fault, NotAnAction, Player, PlayerLost
from arena.players.process import BotProcess, ProcessHome
from arena.players.usage import Usage
from arena.plugins.interleaving import Interleaving
from arena.plugins.limits import Limits
from arena.plugins.source import Entry
from arena.text import clip, printable

_LARGE_BYTES, _USUAL_BYTES = 4000, 200
"""Views that take more than the first, and the second for each, are decoded off the bot's clock."""


class IsolatedPlayer(Player):
    has_limits = True

    def __init__(self, entry: Entry, game: Game, limits: Limits, home: ProcessHome) -> None:
        self.entry = entry
        self.game = game
        self.packing = packing_of(game)
        self.limits = limits
        self.home = home
        self.transcript = Transcript(entry.source)
        self.declared = {}
        self.process: BotProcess | None = None
        self._moves_made = self._games_begun = 0
        self._earlier_usage = Usage()
        """That of the processes which it has lost."""
        self._paused = False
        self._earlier_seconds = 0.0

    @abstractmethod
    def _launch(self) -> None:
        """Set `process` and `declared`, or raise `PlayerLost`."""

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.alive

    @property
    def seconds(self) -> float:
        return self._earlier_seconds + (self.process.meter.total if self.process else 0)

    def take_usage(self) -> Usage:
        usage = self._earlier_usage.plus(Usage(self._moves_made, self._games_begun))
        self._earlier_usage, self._moves_made, self._games_begun = Usage(), 0, 0
        return usage.plus(self.process.meter.take_usage()) if self.process else usage

    @property
    def missing_protections(self) -> Sequence[str]:
        return self.process.missing if self.process else ()

    def load(self) -> None:
        if not self.running:
            self._earlier_usage = self.take_usage()
            self._earlier_seconds, self.process, self._paused = self.seconds, None, False
            self.has_played = self.has_stray_threads = False
            try:
                self._launch()
            except PlayerLost as lost:
                self.stop()
                raise PlayerLost("load", lost.fault.detail) from None
        elif self._paused:
            assert self.process
            self.process.pause(False)
            self._paused = False

    def begin(self, seed: int, *, alone: bool = False, draws: bool = False) -> None:
        if self.process:
            self.process.meter.forget(list(self.process.meter.spent))

    def pause(self) -> int:
        if not (self.process and self.running):
            return 0
        self.process.drain()
        self.process.pause(True)
        self._paused = True
        return self.process.own_bytes()

    def stop(self) -> None:
        self.has_played = self.has_stray_threads = False
        if self.process:
            self.process.stop()


class PythonPlayer(IsolatedPlayer):
    """Each call goes to the `BotInstances` in the other process.

    Requests that need no reply go out with the next that does, which saves waking the process.
    """

    _unsent = _beginning = b""
    _alone = False

    def _launch(self) -> None:
        source, spec = self.entry.source, spec_of(self.game)
        process = self.process = BotProcess(source, self.limits, self.home, self.transcript, spec)
        request = frame((source, self.entry.params, self.limits), False)
        reply = process.parse(process.ask(request, (), loading=True))
        if not isinstance(reply, dict):
            raise process.broke("a wrong greeting")
        if "kind" in reply:
            raise PlayerLost("load", _fault(reply).detail)
        self.declared = reply
        self._unsent = self._beginning
        self._usual_answers: dict[bytes, int | str] = {}
        """By the line that gives them."""

    def interleaving(self) -> Interleaving:
        self.load()
        return Interleaving.from_reply(self._ask_under_load_limit("interleaving"))

    def _ask_under_load_limit(self, method: str) -> Any:
        assert self.process
        data, self._unsent = self._unsent + frame((method, True), True), b""
        return self.process.parse(self.process.ask(data, (), loading=True))

    def begin(self, seed: int, *, alone: bool = False, draws: bool = False) -> None:
        super().begin(seed)
        self._alone = alone
        self._unsent = self._beginning = frame(("begin", False, seed, alone and draws), True)

    def _ask(self, instances: list[int], request: tuple[Any, ...], plain: bool) -> list[Any]:
        """A request that is answered instance by instance, with any faults among the answers."""
        assert self.process
        data, self._unsent = self._unsent + frame(request, plain), b""
        return self._answers(self.process.ask(data, instances), len(instances))

    def _answers(self, line: bytes, count: int) -> list[Any]:
        assert self.process
        try:
            if line[:1] == SMALL_NUMBERS and len(line) == 2 * count + 1:
                answers = list(bytes.fromhex(line[1:].decode()))
                if len(answers) == count:
                    return answers
            elif line[:1] == WORDS and len(words := line[1:].decode().split("\t")) == count:
                return words
        except ValueError:
            pass
        answers = self.process.parse(line)
        if type(answers) is not list or len(answers) != count:
            raise self.process.broke("the wrong number of answers")
        if not any(answers) or all_plain(answers):
            return answers
        answers = [_special(a) if isinstance(a, dict) else a for a in answers]
        for answer in answers:
            if isinstance(answer, Fault) and answer.exhausted:
                # What it leaked may be global, and would starve its later games.
                self.stop()
                limit = f" (memory_mb is {self.limits.memory_mb})" * (answer.kind == "memory")
                raise PlayerLost(answer.kind, answer.detail + limit, exhausted=True)
        return answers

    def start(self, instances: list[int], seats: list[int], seeds: list[int]) -> Sequence[Any]:
        self.load()
        self.has_played = True
        self._games_begun += len(instances)
        if self.declared.get("constructor") is False:  # so nothing can go wrong
            self._unsent += frame(("start", False, instances, seats, seeds), True)
            return ()
        return _faults(self._ask(instances, ("start", True, instances, seats, seeds), True))

    def act(self, instances: list[int], views: list[View]) -> list[Any]:
        return self._moves(instances, ("act", True, instances, views), False)

    def act_packed(self, instances: list[int], views: list[Any]) -> list[Any]:
        packing, process = self.packing, self.process
        assert process
        bundle = packing.bundle(views)
        if not packing.marshals:
            bundle = pickle.dumps(bundle, 5)
            if len(bundle) > _LARGE_BYTES + _USUAL_BYTES * len(views):
                request = frame(("decode", True, instances, bundle), True)
                data, self._unsent = self._unsent + request, b""
                process.hand_over(data, instances)
                return self._moves(instances, ("act_on_decoded", True, instances), True)
        if len(views) > 1 or self._unsent or self.limits.increment_ms:
            return self._moves(instances, ("act_bundled", True, instances, bundle), True)
        # The same, written out for the usual move of a bot that is alone.
        self._moves_made += 1
        line = process.ask(frame([instances[0], bundle], True), instances)
        if (answer := self._usual_answers.get(line)) is not None:
            return [answer]
        answers = list(map(as_answer, self._answers(line, 1)))
        short = len(line) < USUAL_REPLY_BYTES
        if short and all_plain(answers) and len(self._usual_answers) < MOST_USUAL_REPLIES:
            self._usual_answers[line] = answers[0]
        return answers

    def _moves(self, instances: list[int], request: tuple[Any, ...], plain: bool) -> list[Any]:
        self._moves_made += len(instances)
        answers = self._ask(instances, request, plain)
        if self.limits.increment_ms and self.process:
            self.process.meter.add_increment(instances)
        return answers if all_plain(answers) else list(map(as_answer, answers))

    def policy(self, instances: list[int], views: list[Any]) -> list[Any]:
        return self._ask(instances, ("policy", True, instances, views), False)

    def finish(self, instances: list[int], outcomes: Sequence[Outcome | None]) -> Sequence[Any]:
        if not (self.process and self.running):
            return ()
        faults: Sequence[Any] = ()
        if (told := any(outcomes)) or self._alone:
            faults = _faults(self._ask(instances, ("finish", True, instances, outcomes), not told))
        else:
            self._unsent += frame(("finish", False, instances, outcomes), True)
        self.process.meter.forget(instances)
        if self._alone:
            self._clean_up()
        return faults

    def _clean_up(self) -> None:
        with suppress(PlayerLost):  # its next game gets a new process
            match self._ask_under_load_limit("leftovers"):
                case [False, threads]:
                    self.has_stray_threads = threads is True
                case _:
                    self.stop()


def _faults(answers: list[Any]) -> list[Fault | None]:
    return [answer if isinstance(answer, Fault) else None for answer in answers]


def _special(reply: dict[str, Any]) -> Any:
    """The answer that a reply's object stands for. A bot could have written any of it."""
    if "value" in reply:
        return as_answer(reply["value"])
    if "shown" in reply:
        return NotAnAction(printable(clip(str(reply["shown"]), 60)))
    return _fault(reply)


def _fault(reply: dict[str, Any]) -> Fault:
    kind = "memory" if reply.get("kind") == "memory" else "crash"
    exhausted = kind == "memory" or reply.get("exhausted") is True
    return Fault(kind, printable(clip(str(reply.get("detail")), 600)), exhausted=exhausted)
