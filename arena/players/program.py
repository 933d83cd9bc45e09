"""A bot in any language: a program that reads and writes one JSON object a line."""

import json
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from arena.errors import ArenaError
from arena.games.catalog import spec_of
from arena.games.interface import Outcome, View
from arena.players.answers import as_answer
from arena.players.command import read_command, read_games_at_once
from arena.players.isolated import IsolatedPlayer
from arena.players.output import LOADING, MANY_INSTANCES
from arena.players.player import PlayerLost
from arena.players.process import BotProcess
from arena.plugins.interleaving import MOST_AT_ONCE, Interleaving
from arena.text import printable

PROTOCOL = 1
_SEED_BITS = 32
"""Any language can hold such a number, JavaScript too."""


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


def _times(move: float, game: float) -> dict[str, int]:
    game_ms = max(int(1000 * game), 0)
    return {"time_left_ms": min(int(1000 * move), game_ms), "game_time_left_ms": game_ms}


class ProgramPlayer(IsolatedPlayer):
    """Lines that need no answer go out with the next that do."""

    def _launch(self) -> None:
        source = self.entry.source
        try:
            command, runtime = read_command(source)
            self._games_at_once = read_games_at_once(source)
        except ArenaError as error:
            raise PlayerLost("load", printable(str(error))) from None
        process = self.process = BotProcess(
            source, self.limits, self.home, self.transcript, spec_of(self.game), command, runtime
        )
        self._unsent: list[object] = []
        self._ids: dict[int, str] = {}
        greeting = {
            "protocol": PROTOCOL,
            "game": self.game.name,
            "options": self.game.options,
            "params": self.entry.params,
            "limits": self.limits,
        }
        (reply,) = self._exchange([greeting], [], 1)
        if not isinstance(reply, dict) or reply.get("ready") is not True:
            raise process.broke('its first line must be {"ready": true}')
        self.declared = {"finish": True}

    def _exchange(self, messages: list[object], instances: list[int], lines: int) -> list[Any]:
        process = self.process
        assert process
        request = "".join([_encode(message) + "\n" for message in self._unsent + messages])
        self._unsent = []
        if process.label is None or instances:
            process.label = (
                instances[0] if len(instances) == 1 else MANY_INSTANCES if instances else LOADING
            )
        loading = bool(lines and not instances)
        if lines == 1:
            return [process.parse(process.ask(request.encode(), instances, loading))]
        return list(map(process.parse, process.exchange(request.encode(), instances, lines)))

    def interleaving(self) -> Interleaving:
        self.load()
        if (count := self._games_at_once) is None:
            why = 'a program must keep each game\'s notes under its "id", unless its bot.yaml sets '
            return Interleaving(why=f"{why}games_at_once: 1")
        why = f"its bot.yaml sets games_at_once: {count}"
        cure = 'Keep each game\'s notes under its "id", and remove that line.' if count == 1 else ""
        return Interleaving(min(count, MOST_AT_ONCE), why, cure)

    def begin(self, seed: int, *, alone: bool = False, draws: bool = False) -> None:
        if self.running and self._ids:
            self.stop()  # the protocol has no way to call a game off
        super().begin(seed)

    def start(self, instances: list[int], seats: list[int], seeds: list[int]) -> Sequence[Any]:
        self.load()
        self.has_played = True
        self._games_begun += len(instances)
        for instance, seat, seed in zip(instances, seats, seeds):
            self._ids[instance] = name = f"{seed >> 64:016x}"
            self._unsent.append({"id": name, "start": {"seat": seat, "seed": seed % 2**_SEED_BITS}})
        return ()

    def act_packed(self, instances: list[int], views: list[Any]) -> list[Any]:
        return self.act(instances, list(self.packing.unpack(views)))

    def policy(self, instances: list[int], views: list[View]) -> list[Any]:
        raise NotImplementedError("a program never declares a policy")

    def act(self, instances: list[int], views: list[View]) -> list[Any]:
        self._moves_made += len(instances)
        assert self.process
        names = [self._ids[instance] for instance in instances]
        meter = self.process.meter
        messages: list[object] = [
            {"id": name, "view": view._fields(), **_times(*meter.left(instance))}
            for name, view, instance in zip(names, views, instances)
        ]
        answers = []
        for name, reply in zip(names, self._exchange(messages, instances, len(instances))):
            if not isinstance(reply, dict) or reply.get("id") != name or "action" not in reply:
                raise self.process.broke(
                    'each view needs one line, in order: {"id": ..., "action": ...}'
                )
            answers.append(as_answer(reply["action"]))
        if self.limits.increment_ms:
            meter.add_increment(instances)
        return answers

    def finish(self, instances: list[int], outcomes: Sequence[Outcome | None]) -> Sequence[Any]:
        for instance, outcome in zip(instances, outcomes) if self.running else ():
            assert self.process
            self.process.meter.forget([instance])
            name = self._ids.pop(instance, None)
            if name and outcome:
                self._unsent.append({"id": name, "outcome": outcome})
        return ()

    def end(self) -> None:
        if self.running and self._unsent:
            with suppress(PlayerLost):
                self._exchange([], [], 0)
