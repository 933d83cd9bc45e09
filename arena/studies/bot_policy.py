"""A real bot as a function from views to probabilities. Nothing that it says is taken on trust."""

import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import redirect_stdout
from functools import lru_cache
from itertools import chain
from typing import Any, Protocol, TypeVar

from arena.errors import ArenaError
from arena.games.interface import Game, View
from arena.players.answers import as_answer, shown
from arena.players.instances import seed_globals
from arena.plugins.bot import Bot
from arena.plugins.loading import LoadedBot, explain
from arena.plugins.source import Entry
from arena.rng import Rng, seeded
from arena.solvers.graph import view_text
from arena.solvers.numbers import Mix, normalised, recovered
from arena.text import clip

T = TypeVar("T")

_ANSWERS_AT_ONCE = 10_000


class Witness(Protocol):
    """A bot that answers for any view, with a new instance each time."""

    @property
    def has_policy(self) -> bool: ...

    def answers(self, views: Sequence[View]) -> list[Any]: ...

    def policies(self, views: Sequence[View]) -> list[dict[Any, float]]: ...


class TrustedWitness:
    """A bot in this process. It gets the seeds that it would get in the sandbox."""

    def __init__(self, entry: Entry, game: Game) -> None:
        self.source = entry.source
        self.rng = seeded(0)
        seed_globals(0)
        self.loaded = self._guarded(lambda: LoadedBot(entry.source, game, entry.params))
        seed_globals(self.rng.getrandbits(64))
        self.has_policy = callable(getattr(self.loaded.cls, "policy", None))

    def answers(self, views: Sequence[View]) -> list[Any]:
        return self._guarded(lambda: [as_answer(self._bot().act(view)) for view in views])

    def policies(self, views: Sequence[View]) -> list[dict[Any, float]]:
        def policy(bot: Any, view: View) -> dict[Any, float]:
            return {as_answer(action): float(p) for action, p in dict(bot.policy(view)).items()}

        return self._guarded(lambda: [policy(self._bot(), view) for view in views])

    def _bot(self) -> Bot:
        return self.loaded.make(Rng(self.rng.getrandbits(128)))

    def _guarded(self, call: Callable[[], T]) -> T:
        try:
            # What the bot prints must not end up inside a command's JSON.
            with redirect_stdout(sys.stderr):
                return call()
        except (Exception, SystemExit) as error:
            raise ArenaError(explain(error, self.source)) from None


class Questioner:
    """Asks for the bot's `policy`, or with `samples`, counts that many answers to each view."""

    def __init__(self, witness: Witness, shown_as: str, samples: int | None) -> None:
        self.witness = witness
        self.shown_as = shown_as
        self.samples = samples

    def __call__(self, views: Sequence[View]) -> list[Mix]:
        if (samples := self.samples) is None:
            return list(map(self._declared, views, self.witness.policies(views)))
        mixes = []
        at_once = max(1, _ANSWERS_AT_ONCE // samples)
        for start in range(0, len(views), at_once):
            some = views[start : start + at_once]
            answers = self.witness.answers(list(chain(*[[view] * samples for view in some])))
            for index, view in enumerate(some):
                counts = Counter(answers[index * samples : (index + 1) * samples])
                mixes.append(_mix(self._in_order(view, counts, "act")))
        return mixes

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
            if weight and action not in legal:
                advice = f"The legal actions are {clip(', '.join(map(str, legal)), 200)}."
                raise self._error(view, f"{method} gave {shown(action)}", advice)
        return tuple([weights.get(action, 0) for action in legal])

    def _error(self, view: View, fault: str, advice: str) -> ArenaError:
        return ArenaError(
            f"{self.shown_as}: {fault} for seat {view.seat} ({view_text(view)}). {advice}"
        )


@lru_cache(maxsize=4096)
def _mix(weights: tuple[float, ...]) -> Mix:
    return normalised(recovered(weights))
