"""A Python bot's instances. This is the one place that calls a bot, in whatever process."""

import errno
import pickle
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import FunctionType
from typing import Any

from arena.games.interface import Game, Outcome
from arena.games.packing import packing_of
from arena.players.answers import all_plain, as_answer
from arena.players.generators import seed_globals
from arena.players.leftovers import Leftovers
from arena.players.output import LOADING, LabellingStream
from arena.players.player import Fault, PlayerLost
from arena.plugins.bot import Bot
from arena.plugins.explaining import explain, own_traceback
from arena.plugins.interleaving import Interleaving, judge
from arena.plugins.limits import Limits
from arena.plugins.loading import LoadedBot
from arena.plugins.source import BotSource
from arena.rng import Rng
from arena.values import defaults, text_keys


class BotInstances:
    """Before any bot code runs, its instance's number goes into `cell[0]`.

    That is how output gets its label, and how the worker, from outside, sees which game is slow.
    """

    def __init__(
        self,
        source: BotSource,
        game: Game,
        limits: Limits,
        cell: Any,
        on_error: Callable[[BaseException], None],
    ) -> None:
        """`on_error` sees each exception of the bot's. Unless it raises, a fault is made of it."""
        self.source = source
        self.game = game
        self.packing = packing_of(game)
        self.limits = limits
        self.cell = cell
        self._seeds_each_instance = False
        self.on_error = on_error
        self.bots: dict[int, Bot] = {}
        self.acts: dict[int, Callable[[Any], Any]] = {}
        self._decoded: list[Any] = []

    def load(self, params: Mapping[str, Any]) -> dict[str, Any]:
        """Returns what the bot declares."""
        self.cell[0] = LOADING
        try:
            self.loaded = LoadedBot(self.source, self.game, params, self.limits)
            self._leftovers = Leftovers()
            cls = self.loaded.cls
            known = defaults(cls)
            return {
                "constructor": not _is_plainly_made(cls),
                "finish": cls.finish is not Bot.finish,
                "policy": callable(getattr(cls, "policy", None)),
                "tunable": {str(k): _numbers(low, high) for k, (low, high) in cls.tunable.items()},
                "defaults": {k: v for k, v in known.items() if type(v) in (int, float)},
                "text_params": text_keys(known),
            }
        except BaseException as error:
            raise PlayerLost("load", self._blame(error).detail) from None

    def interleaving(self) -> Interleaving:
        return judge(self.loaded, self.source)

    def begin(self, seed: int, seeds_each_instance: bool) -> None:
        self._seeds_each_instance = seeds_each_instance
        self.bots.clear()
        self.acts.clear()
        seed_globals(seed)

    def start(self, instances: list[int], seats: list[int], seeds: list[int]) -> list[Fault | None]:
        faults: list[Fault | None] = []
        for instance, seed in zip(instances, seeds):
            self.cell[0] = instance
            if self._seeds_each_instance:
                seed_globals(seed >> 1)
            try:
                bot = self.bots[instance] = self.loaded.make(Rng(seed))
                self.acts[instance] = bot.act
                faults.append(None)
            except BaseException as error:
                faults.append(self._blame(error))
        return faults

    def _views_in(self, bundle: Any, instances: list[int]) -> Iterable[Any]:
        packing = self.packing
        return packing.unbundle(bundle if packing.marshals else pickle.loads(bundle), instances)

    def act_bundled(self, instances: list[int], bundle: Any) -> list[Any]:
        return self.act(instances, self._views_in(bundle, instances))

    def decode(self, instances: list[int], bundle: Any) -> None:
        """The views stay until the next ones come, since freeing them takes time too."""
        self._decoded.clear()
        self._decoded += self._views_in(bundle, instances)

    def act_on_decoded(self, instances: list[int]) -> list[Any]:
        return self.act(instances, self._decoded)

    def act_one(self, instance: int, bundle: Any) -> Any:
        """`act_bundled` for one view, with its answer as the bot gave it."""
        packing = self.packing
        (view,) = packing.unbundle(bundle if packing.marshals else pickle.loads(bundle), [instance])
        self.cell[0] = instance
        try:
            return self.acts[instance](view)
        except BaseException as error:
            return self._blame(error)

    def act(self, instances: list[int], views: Iterable[Any]) -> list[Any]:
        answers = []
        cell, acts = self.cell, self.acts
        for instance, view in zip(instances, views):
            cell[0] = instance
            try:
                answers.append(acts[instance](view))
            except BaseException as error:
                answers.append(self._blame(error))
        return answers if all_plain(answers) else list(map(as_answer, answers))

    def policy(self, instances: list[int], views: list[Any]) -> list[Any]:
        """For each view, pairs of an action and its probability; or a Fault."""
        answers: list[Any] = []
        for instance, view in zip(instances, views):
            self.cell[0] = instance
            try:
                policy = self.bots[instance].policy(view)  # type: ignore[attr-defined]
                answers.append([(as_answer(a), float(p)) for a, p in dict(policy).items()])
            except BaseException as error:
                answers.append(self._blame(error))
        return answers

    def finish(
        self, instances: list[int], outcomes: Sequence[Outcome | None]
    ) -> list[Fault | None]:
        faults: list[Fault | None] = [None] * len(instances)
        self.packing.forget(instances)
        for index, (instance, outcome) in enumerate(zip(instances, outcomes)):
            self.cell[0] = instance
            self.acts.pop(instance, None)
            bot = self.bots.pop(instance, None)
            if outcome is not None and bot is not None:
                try:
                    bot.finish(outcome)
                except BaseException as error:
                    faults[index] = self._blame(error)
        return faults

    def leftovers(self) -> tuple[bool, bool]:
        return self._leftovers.look()

    def _blame(self, error: BaseException) -> Fault:
        if starved := _is_lack_of_memory(error):
            # Room to report in: the frames and the instance may hold all the memory there is.
            import traceback

            self.acts.pop(self.cell[0], None)
            self.bots.pop(self.cell[0], None)
            traceback.clear_frames(error.__traceback__)
        self.on_error(error)
        exhausted = starved or _is_lack_of_files_or_threads(error)
        return Fault(
            "memory" if starved else "crash", explain(error, self.source), False, exhausted
        )


def _is_plainly_made(cls: type[Bot]) -> bool:
    """Whether making an instance runs none of the bot's code, and cannot fail."""
    inherited = ("__init__", "__setattr__", "__getattribute__")
    plain = all(getattr(cls, name) is getattr(object, name) for name in inherited)
    in_the_way = hasattr(cls, "game") or hasattr(cls, "rng") or hasattr(cls, "__abstractmethods__")
    return plain and not in_the_way and type(cls.act) is FunctionType


def _is_lack_of_files_or_threads(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno == errno.EMFILE
    return type(error) is RuntimeError and error.args == ("can't start new thread",)


def _is_lack_of_memory(error: BaseException) -> bool:
    return isinstance(error, MemoryError) or (
        isinstance(error, OSError) and error.errno in (errno.ENOMEM, errno.EFBIG)
    )


def log_traceback(stream: LabellingStream, source: BotSource, error: BaseException) -> None:
    """An `on_error` that writes to the bot's log."""
    if stream.room > 0 and not _is_lack_of_memory(error):
        stream.write(own_traceback(error, source))


def _numbers(*values: Any) -> list[int | float]:
    return [value if type(value) is int else float(value) for value in values]
