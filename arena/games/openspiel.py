"""OpenSpiel's games, named as `openspiel:connect_four`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from functools import cached_property
from importlib import import_module
from typing import Any

from arena.errors import ArenaError, suggestion
from arena.games.interface import Game
from arena.games.openspiel_census import Census, take_census
from arena.games.openspiel_state import SpielState, SpielView, unpacked
from arena.text import clip

# The text of these games' states is all that decides their future, so move orders can be merged.
# It is not so in general: the board of chess or Go omits what has been repeated.
POSITIONAL = frozenset(
    {"breakthrough", "clobber", "connect_four", "hex", "mnk", "nim", "othello", "tic_tac_toe"}
)
SEED_OPTION = "rng_seed"


def find_game(name: str) -> tuple[Callable[..., Game], dict[str, Any]]:
    """What makes a game, and its options. The name may set some, as in `kuhn_poker(players=3)`."""
    try:
        import pyspiel
    except ImportError:
        raise ArenaError(
            f"openspiel:{name} needs the openspiel extra. Add it with: pip install open_spiel"
        ) from None
    if "python_" in name:
        import_module("open_spiel.python.games")
    preset = _parsed(name)
    short = preset.pop("name", "").strip().lower().replace("-", "_")
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if short not in kinds:
        raise ArenaError(f'OpenSpiel has no game named "{short}". {suggestion(short, kinds)}')
    usual = dict(kinds[short].parameter_specification)
    usual.pop(SEED_OPTION, None)
    for key in preset.keys() - usual.keys():
        raise ArenaError(f'openspiel:{short} has no option "{key}". {suggestion(key, usual)}')
    # An option that is itself a game is given by its name.
    known = {key: "" if isinstance(value, dict) else value for key, value in usual.items()}
    known |= {key: value for key, value in preset.items() if not isinstance(value, dict)}

    def make(**options: Any) -> Game:
        # Some defaults stand for "work it out from the other options", so none is passed unless
        # the game insists.
        chosen = dict(preset)
        for key, value in options.items():
            if value != known[key] or (value != "" and not kinds[short].default_loadable):
                text = str(value) if isinstance(known[key], str) else value
                chosen[key] = _parsed(text) if isinstance(usual[key], dict) else text
        try:
            return SpielGame(short, chosen)
        except ValueError:
            if lacking := _lacking(usual, chosen):
                raise ValueError(f'it needs the option "{lacking}".') from None
            raise

    return make, known


def _lacking(usual: dict[str, Any], chosen: dict[str, Any]) -> str | None:
    """The other game, or the file, that a game is made from, if it was not given."""
    needed = [key for key, value in usual.items() if value == {} or key == "filename"]
    return next((key for key in needed if key not in chosen), None)


def _parsed(text: str) -> dict[str, Any]:
    import pyspiel

    balanced = text.count("(") == text.count(")") and ("(" not in text or text.endswith(")"))
    try:
        parameters = pyspiel.game_parameters_from_string(text.replace(", ", ",")) if balanced else 0
    except (RuntimeError, ValueError, IndexError):
        parameters = None
    if not isinstance(parameters, dict):
        raise ArenaError(f'cannot read "{clip(text, 80)}". Write it as in kuhn_poker(players=3).')
    return parameters


class SpielGame(Game):
    _plain_views = True

    def __init__(self, short_name: str, parameters: dict[str, Any]) -> None:
        self.short_name = short_name
        self.parameters = parameters
        try:
            self.rules = self.load()
            self._declare(self.rules.get_type())
            self.rules.new_initial_state().legal_actions(0)
            SpielState(self, self.rules.new_initial_state()).chances()
        except (RuntimeError, LookupError, OverflowError, TypeError, AttributeError) as error:
            reason = clip(" ".join(str(error).split()), 300).rstrip(".")
            raise ValueError(f"OpenSpiel cannot start it with these options: {reason}.") from None

    def load(self, seed: int | None = None) -> Any:
        import pyspiel

        seeding = {} if seed is None else {SEED_OPTION: seed}
        return pyspiel.load_game(self.short_name, self.parameters | seeding)

    def _declare(self, kind: Any) -> None:
        rules = self.rules
        if kind.dynamics.name == "MEAN_FIELD":
            raise ValueError("it is a mean-field game, played by a population and not by seats.")
        self.draws_for_itself = kind.chance_mode.name == "SAMPLED_STOCHASTIC"
        if self.draws_for_itself and SEED_OPTION not in rules.get_parameters():
            raise ValueError("it draws its own random numbers, so no game could be replayed.")
        self.chance = kind.chance_mode.name != "DETERMINISTIC"
        self.hidden = kind.information.name == "IMPERFECT_INFORMATION" or self.draws_for_itself
        self.simultaneous = kind.dynamics.name == "SIMULTANEOUS"
        self.constant_sum = kind.utility.name in ("ZERO_SUM", "CONSTANT_SUM")
        self.min_seats = self.max_seats = rules.num_players()
        self.min_score, self.max_score = rules.min_utility(), rules.max_utility()
        if kind.utility.name == "ZERO_SUM" and self.min_score > 0:
            # Which cannot be, but repeated_poker says so.
            self.min_score = -self.max_score * (self.max_seats - 1)
        if not math.isfinite(self.max_score - self.min_score):
            raise ValueError("its scores have no bounds, so a fault could not be given the lowest.")
        win_or_lose = self.constant_sum and (self.min_score, self.max_score) == (-1, 1)
        self.objective = "rating" if win_or_lose else "score"
        # Far out of reach: these games end by themselves, and their length leaves out chance.
        self.max_moves = 100_000 + 10 * rules.max_game_length() * self.max_seats

        self.positional = self.short_name in POSITIONAL
        self.has_infosets = kind.provides_information_state_string
        self.has_observations = kind.provides_observation_string
        if self.hidden and not (self.has_infosets or self.has_observations):
            raise ValueError("it hides information, but does not say what each seat may know.")
        offered = {
            "information_state_tensor": kind.provides_information_state_tensor,
            "observation_tensor": kind.provides_observation_tensor,
        }
        self.tensor_method = next((name for name in offered if offered[name]), None)

    def start(self, seats: int = 2) -> SpielState:
        self._require_seats(seats)
        return SpielState(self, self.rules.new_initial_state())

    def all_actions(self, seats: int = 2) -> Sequence[int]:
        return range(self.rules.num_distinct_actions())

    @cached_property
    def census(self) -> Census | None:
        return take_census(self)

    def _unpack_view(self, packed: tuple[Any, ...]) -> SpielView:
        return unpacked(self, packed)

    def _require_seats(self, seats: int) -> None:
        try:
            super()._require_seats(seats)
        except ArenaError as error:
            option = next((key for key in ("players", "num_players") if key in self.options), None)
            hint = f' Its option "{option}" sets the number.' if option else ""
            raise ArenaError(f"{error}{hint}") from None
