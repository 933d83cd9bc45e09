"""Questions to a sandboxed bot about chosen views, outside any game."""

import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

from arena.errors import ArenaError
from arena.files import remove_tree
from arena.games.interface import Game, View
from arena.players.answers import as_answer
from arena.players.cache import isolate
from arena.players.player import Fault, PlayerLost
from arena.players.process import Confinement
from arena.plugins.limits import Limits
from arena.plugins.source import Entry
from arena.rng import seeded

_VIEWS_PER_MESSAGE = 256


class Interview:
    """Each view goes to a new instance. Use it in a `with`. A fault raises `ArenaError`."""

    def __init__(
        self, entry: Entry, game: Game, seed: int = 0, limits: Limits | None = None
    ) -> None:
        self._folder = tempfile.mkdtemp(prefix="arena-")
        self._rng = seeded(seed)
        confinement = Confinement(limits or Limits(), self._folder, (str(Path.cwd()),))
        self._player = isolate(entry, game, confinement)

    def __enter__(self) -> Self:
        self._player.begin(self._rng.getrandbits(64))
        try:
            self._player.load()
        except PlayerLost as lost:
            self.__exit__()
            raise ArenaError(str(lost)) from None
        return self

    def __exit__(self, *details: object) -> None:
        self._player.stop()
        remove_tree(self._folder)

    @property
    def has_policy(self) -> bool:
        return self._player.declared.get("policy") is True

    def answers(self, views: Sequence[View]) -> list[Any]:
        """What `act` returns for each view; not yet checked against its legal actions."""
        return list(self._ask("consult", views))

    def policies(self, views: Sequence[View]) -> list[dict[Any, float]]:
        try:
            return [
                {as_answer(a): float(p) for a, p in pairs} for pairs in self._ask("policy", views)
            ]
        except (TypeError, ValueError):
            raise ArenaError(
                f"{self._player.entry.source.shown}: its policy is not valid."
            ) from None

    def _ask(self, method: str, views: Sequence[View]) -> Iterator[Any]:
        player = self._player
        for at in range(0, len(views), _VIEWS_PER_MESSAGE):
            some = list(views[at : at + _VIEWS_PER_MESSAGE])
            tickets = list(range(len(some)))
            seeds = [self._rng.getrandbits(128) for _ in some]
            try:
                player.load().meter.spent.clear()
                _require_sound(player.start(tickets, [view.seat for view in some], seeds))
                answers = getattr(player, method)(tickets, some)
            except PlayerLost as lost:
                raise ArenaError(str(lost)) from None
            yield from _require_sound(answers)


def _require_sound(answers: Sequence[Any]) -> Sequence[Any]:
    for answer in answers:
        if isinstance(answer, Fault):
            raise ArenaError(answer.detail)
    return answers
