"""A real bot as a function from views to probabilities. Nothing that it says is taken on trust."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from typing import Any

from arena.errors import ArenaError
from arena.games.actions import from_list, unwrapped
from arena.games.interface import View
from arena.players.answers import as_answer, shown
from arena.players.player import Fault, Player, PlayerLost
from arena.plugins.interleaving import MOST_AT_ONCE
from arena.rng import seeded
from arena.solvers.graph import view_text
from arena.solvers.numbers import Mix, normalised, recovered
from arena.text import clip

_ANSWERS_AT_ONCE = 10_000


class BotPolicy:
    """Asks for the bot's `policy`, or with `samples`, counts that many answers to each view.

    Each view goes to a new instance. A fault raises `ArenaError`.
    """

    def __init__(self, player: Player, samples: int | None) -> None:
        self.samples = samples
        self._player = player
        self._rng = seeded(0)
        with _lost_as_error():
            player.begin(self._rng.getrandbits(64))
            way = player.interleaving()
        # Which random numbers a view gets does not matter here.
        self._at_once = way.games_at_once if way.mixes_games or not way.draws else MOST_AT_ONCE

    @property
    def is_declared(self) -> bool:
        return self._player.declared.get("policy") is True

    def __call__(self, views: Sequence[View]) -> list[Mix]:
        views = [view._as_a_situation() for view in views]
        if (samples := self.samples) is None:
            return list(map(self._declared, views, self._policies(views)))
        mixes = []
        at_once = max(1, _ANSWERS_AT_ONCE // samples)
        for start in range(0, len(views), at_once):
            some = views[start : start + at_once]
            answers = self._ask(self._player.act, list(chain(*[[view] * samples for view in some])))
            for index, view in enumerate(some):
                counts = Counter(answers[index * samples : (index + 1) * samples])
                mixes.append(_mix(self._in_order(view, counts, "act")))
        return mixes

    def _policies(self, views: Sequence[View]) -> list[dict[Any, float]]:
        answers = self._ask(self._player.policy, views)
        try:
            return [{as_answer(action): float(p) for action, p in pairs} for pairs in answers]
        except (TypeError, ValueError):
            source = self._player.entry.source
            raise ArenaError(f"{source.shown}: its policy is not valid.") from None

    def _ask(self, method: Callable[..., list[Any]], views: Sequence[View]) -> list[Any]:
        answers: list[Any] = []
        for at in range(0, len(views), self._at_once):
            some = list(views[at : at + self._at_once])
            instances = list(range(len(some)))
            seeds = [self._rng.getrandbits(128) for _ in some]
            with _lost_as_error():
                _without_faults(self._player.start(instances, [v.seat for v in some], seeds))
                answers += _without_faults(method(instances, some))
                self._player.finish(instances, [None] * len(some))
        return answers

    def _declared(self, view: View, policy: Mapping[Any, float]) -> Mix:
        weights = self._in_order(view, policy, "policy")
        # Loose enough for probabilities that were worked out in single precision.
        if not abs(sum(weights) - 1) < 1e-5 or min(weights) < 0:
            listed = clip(", ".join(f"{weight:g}" for weight in policy.values()), 100) or "nothing"
            raise self._error(view, f"policy gave {listed}", "Probabilities must add up to 1.")
        return _mix(weights)

    def _in_order(self, view: View, weights: Mapping[Any, float], method: str) -> tuple[float, ...]:
        legal = view.legal_actions
        for action, weight in weights.items():
            if weight and from_list(action, legal) is None:
                advice = f"The legal actions are {clip(', '.join(map(str, legal)), 200)}."
                raise self._error(view, f"{method} gave {shown(action)}", advice)
        plain = {unwrapped(action): weight for action, weight in weights.items()}
        return tuple([plain.get(action, 0) for action in legal])

    def _error(self, view: View, fault: str, advice: str) -> ArenaError:
        where = self._player.entry.source.shown
        return ArenaError(f"{where}: {fault} for seat {view.seat} ({view_text(view)}). {advice}")


@contextmanager
def _lost_as_error() -> Iterator[None]:
    try:
        yield
    except PlayerLost as lost:
        raise ArenaError(str(lost)) from None


def _without_faults(answers: Sequence[Any]) -> Sequence[Any]:
    for answer in answers:
        if isinstance(answer, Fault):
            raise ArenaError(answer.detail)
    return answers


@lru_cache(maxsize=4096)
def _mix(weights: tuple[float, ...]) -> Mix:
    return normalised(recovered(weights))
