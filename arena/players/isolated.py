"""A bot in a sandboxed process, which is started when needed and again after it is lost."""

from abc import abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from arena.games.catalog import spec_of
from arena.games.interface import Game, Outcome, View
from arena.games.packing import packing_of
from arena.players.answers import all_plain, as_answer
from arena.players.child import SMALL_NUMBERS, frame
from arena.players.output import Transcript
from arena.players.player import Fault, NotAnAction, Player, PlayerLost
from arena.players.process import BotProcess, Confinement
from arena.plugins.source import Entry
from arena.text import clip, printable

_SMALL_NUMBERS = SMALL_NUMBERS.encode()
_ACTING = ("act", "act_bundled")


class IsolatedPlayer(Player):
    has_limits = True

    def __init__(self, entry: Entry, game: Game, confinement: Confinement) -> None:
        self.entry = entry
        self.game = game
        self.packing = packing_of(game)
        self.confinement = confinement
        self.transcript = Transcript()
        self.declared = {}
        self.process: BotProcess | None = None
        self.moves = 0
        self._seed: int | None = None
        self._begun = self._paused = False
        self._earlier_seconds = 0.0

    @abstractmethod
    def _launch(self) -> None:
        """Set `process` and `declared`, or raise `PlayerLost`."""

    def _begin(self, seed: int) -> None:
        """Tell the process that a batch starts."""

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.alive

    @property
    def seconds(self) -> float:
        return self._earlier_seconds + (self.process.meter.total if self.process else 0)

    @property
    def longest_move(self) -> float:
        return self.process.meter.longest if self.process else 0.0

    @property
    def missing_protections(self) -> Sequence[str]:
        return self.process.missing if self.process else ()

    def load(self) -> None:
        if not self.running:
            self._earlier_seconds, self.process, self._begun = self.seconds, None, False
            try:
                self._launch()
            except PlayerLost as lost:
                self.stop()
                raise PlayerLost("load", lost.fault.detail) from None
        assert self.process
        if self._paused:
            self.process.pause(False)
            self._paused = False
        if not self._begun and self._seed is not None:
            self._begun = True
            self.process.meter.spent.clear()
            self._begin(self._seed)

    def begin(self, seed: int) -> None:
        self._seed, self._begun = seed, False

    def pause(self) -> int:
        if not (self.process and self.running):
            return 0
        self.process.drain()
        self.process.pause(True)
        self._paused = True
        return self.process.meter.resident()

    def stop(self) -> None:
        if self.process:
            self.process.stop()


class PythonPlayer(IsolatedPlayer):
    """Each call goes to the `BotInstances` in the other process."""

    def _launch(self) -> None:
        process = self.process = BotProcess(self.entry.source, self.confinement, self.transcript)
        request = frame((self.entry.source, spec_of(self.game), dict(self.entry.params)), False)
        reply = process.parse(process.exchange(request, (), loading=True)[0])
        if not isinstance(reply, dict):
            raise process.broke("a wrong greeting")
        if "kind" in reply:
            raise PlayerLost("load", _special(reply).detail)
        self.declared = reply

    def _call(self, method: str, instances: list[int], *arguments: Any, plain: bool = True) -> Any:
        process = self.process
        assert process
        (line,) = process.exchange(frame((method, *arguments), plain), instances)
        if line[:1] == _SMALL_NUMBERS:
            with suppress(ValueError):
                return bytes.fromhex(line[1:].decode())
        return process.parse(line)

    def _each(
        self, method: str, instances: list[int], *arguments: Any, plain: bool = True
    ) -> list[Any]:
        """A call that is answered instance by instance, with any faults among the answers."""
        assert self.process
        answers = self._call(method, instances, instances, *arguments, plain=plain)
        if type(answers) is bytes and method in _ACTING and len(answers) == len(instances):
            return list(answers)
        if type(answers) is not list or len(answers) != len(instances):
            raise self.process.broke("the wrong number of answers")
        if method in _ACTING and all_plain(answers):
            return answers
        answers = [_special(a) if isinstance(a, dict) else a for a in answers]
        for answer in answers:
            if isinstance(answer, Fault) and answer.kind == "memory":
                # What it leaked may be global, and would starve its later games.
                self.stop()
                limit = self.confinement.limits.memory_mb
                raise PlayerLost("memory", f"{answer.detail} (memory_mb is {limit})")
        return list(map(as_answer, answers)) if method in _ACTING else answers

    def _faults(
        self, method: str, instances: list[int], *arguments: Any, plain: bool = True
    ) -> list[Any]:
        answers = self._each(method, instances, *arguments, plain=plain)
        return [answer if isinstance(answer, Fault) else None for answer in answers]

    def _begin(self, seed: int) -> None:
        self._call("begin", [], seed)

    def start(self, instances: list[int], seats: list[int], seeds: list[int]) -> Sequence[Any]:
        self.load()
        return self._faults("start", instances, seats, seeds)

    def act(self, instances: list[int], views: list[View]) -> list[Any]:
        self.moves += len(instances)
        return self._each("act", instances, views, plain=False)

    def act_packed(self, instances: list[int], views: list[Any]) -> list[Any]:
        self.moves += len(instances)
        bundle = self.packing.bundle(views)
        return self._each("act_bundled", instances, bundle, plain=self.packing.marshals)

    def policy(self, instances: list[int], views: list[Any]) -> list[Any]:
        return self._each("policy", instances, views, plain=False)

    def finish(self, instances: list[int], outcomes: Sequence[Outcome | None]) -> Sequence[Any]:
        if not self.running:
            return ()
        assert self.process
        faults = self._faults("finish", instances, outcomes, plain=not self.wants_outcomes)
        self.process.meter.forget(instances)
        return faults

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
