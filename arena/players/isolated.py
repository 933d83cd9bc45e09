"""A bot in a sandboxed process, which is started when needed and again after it is lost."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from arena.games.catalog import spec_of
from arena.games.interface import Game, Outcome
from arena.players.answers import all_plain, as_answer
from arena.players.child import SMALL_NUMBERS, frame
from arena.players.output import Transcript
from arena.players.player import Fault, NotAnAction, PlayerLost
from arena.players.process import BotProcess, Confinement
from arena.plugins.source import Entry
from arena.text import clip, printable

_SMALL_NUMBERS = SMALL_NUMBERS.encode()


class IsolatedPlayer(ABC):
    def __init__(self, entry: Entry, game: Game, confinement: Confinement) -> None:
        self.entry = entry
        self.game = game
        self.confinement = confinement
        self.transcript = Transcript()
        self.declared: dict[str, Any] = {}
        self.process: BotProcess | None = None
        self.moves = 0
        self._seed: int | None = None
        self._begun = self._parked = False
        self._earlier_seconds = 0.0

    @abstractmethod
    def _launch(self) -> None:
        """Set `process` and `declared`, or raise `PlayerLost`."""

    def _begin(self, seed: int) -> None:  # noqa: B027
        """Tell the process that a batch starts."""

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.alive

    @property
    def seconds(self) -> float:
        return self._earlier_seconds + (self.process.meter.total if self.process else 0)

    @property
    def missing(self) -> Sequence[str]:
        return self.process.missing if self.process else ()

    @property
    def wants_outcomes(self) -> bool:
        return bool(self.declared.get("finish"))

    def load(self) -> BotProcess:
        if not self.running:
            self._earlier_seconds, self.process, self._begun = self.seconds, None, False
            try:
                self._launch()
            except PlayerLost as lost:
                self.stop()
                raise PlayerLost("load", lost.fault.detail) from None
        assert self.process
        if self._parked:
            self.process.pause(False)
            self._parked = False
        if not self._begun and self._seed is not None:
            self._begun = True
            self.process.meter.spent.clear()
            self._begin(self._seed)
        return self.process

    def begin(self, seed: int) -> None:
        self._seed, self._begun = seed, False

    def park(self) -> int:
        """Put it aside until its next batch. Returns the bytes of memory that it holds."""
        if not (self.process and self.running):
            return 0
        self.process.drain()
        self.process.pause(True)
        self._parked = True
        return self.process.meter.resident()

    def stop(self) -> None:
        if self.process:
            self.process.stop()


class PythonPlayer(IsolatedPlayer):
    """Implements `Player` by calling a `Host` in the other process."""

    def _launch(self) -> None:
        process = self.process = BotProcess(self.entry.source, self.confinement, self.transcript)
        request = frame((self.entry.source, spec_of(self.game), dict(self.entry.params)), False)
        reply = process.parse(process.exchange(request, (), loading=True)[0])
        if not isinstance(reply, dict):
            raise process.broke("a wrong greeting")
        if "kind" in reply:
            raise PlayerLost("load", _special(reply).detail)
        self.declared = reply

    def _call(self, method: str, tickets: list[int], *arguments: Any, plain: bool = True) -> Any:
        process = self.process
        assert process
        (line,) = process.exchange(frame((method, *arguments), plain), tickets)
        if line[:1] == _SMALL_NUMBERS:
            with suppress(ValueError):
                return bytes.fromhex(line[1:].decode())
        return process.parse(line)

    def _each(
        self, method: str, tickets: list[int], *arguments: Any, plain: bool = True
    ) -> list[Any]:
        """A call that is answered ticket by ticket, with any faults among the answers."""
        assert self.process
        answers = self._call(method, tickets, tickets, *arguments, plain=plain)
        if type(answers) is bytes and method == "act" and len(answers) == len(tickets):
            return list(answers)
        if type(answers) is not list or len(answers) != len(tickets):
            raise self.process.broke("the wrong number of answers")
        if method == "act" and all_plain(answers):
            return answers
        answers = [_special(a) if isinstance(a, dict) else a for a in answers]
        for answer in answers:
            if isinstance(answer, Fault) and answer.kind == "memory":
                # What it leaked may be global, and would starve its later games.
                self.stop()
                limit = self.confinement.limits.memory_mb
                raise PlayerLost("memory", f"{answer.detail} (memory_mb is {limit})")
        return list(map(as_answer, answers)) if method in ("act", "consult") else answers

    def _faults(
        self, method: str, tickets: list[int], *arguments: Any, plain: bool = True
    ) -> list[Any]:
        answers = self._each(method, tickets, *arguments, plain=plain)
        return [answer if isinstance(answer, Fault) else None for answer in answers]

    def _begin(self, seed: int) -> None:
        self._call("begin", [], seed)

    def start(self, tickets: list[int], seats: list[int], seeds: list[int]) -> Sequence[Any]:
        self.load()
        return self._faults("start", tickets, seats, seeds)

    def act(self, tickets: list[int], views: list[Any]) -> list[Any]:
        self.moves += len(tickets)
        return self._each("act", tickets, self.game._bundle(views), plain=self.game._plain_views)

    def consult(self, tickets: list[int], views: list[Any]) -> list[Any]:
        return self._each("consult", tickets, views, plain=False)

    def policy(self, tickets: list[int], views: list[Any]) -> list[Any]:
        return self._each("policy", tickets, views, plain=False)

    def finish(self, tickets: list[int], outcomes: Sequence[Outcome | None]) -> Sequence[Any]:
        if not self.running:
            return ()
        return self._faults("finish", tickets, outcomes, plain=not self.wants_outcomes)

    def end(self) -> bool:
        try:
            return self.running and self._begun and self._call("end", []) is not False
        except PlayerLost:
            return True


def _special(reply: dict[str, Any]) -> Any:
    """The Fault or NotAnAction that a reply stands for. A bot could have written any of it."""
    if "shown" in reply:
        return NotAnAction(printable(clip(str(reply["shown"]), 60)))
    kind = "memory" if reply.get("kind") == "memory" else "crash"
    return Fault(kind, printable(clip(str(reply.get("detail")), 600)))
