"""An OpenSpiel game behind Arena's interface."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

from arena.errors import ArenaError
from arena.games.interface import Game
from arena.games.openspiel.state import SpielState
from arena.games.openspiel.view_index import ViewIndex, index_views
from arena.text import clip

# The text of these games' states is all that decides their future, so move orders can be merged.
# It is not so in general: the board of chess or Go omits what has been repeated.
POSITIONAL = frozenset(
    {"breakthrough", "clobber", "connect_four", "hex", "mnk", "nim", "othello", "tic_tac_toe"}
)
SEED_OPTION = "rng_seed"


class SpielGame(Game):
    _keeps_to_its_bounds = False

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
    def view_index(self) -> ViewIndex | None:
        return index_views(self)

    def _require_seats(self, seats: int) -> None:
        try:
            super()._require_seats(seats)
        except ArenaError as error:
            option = next((key for key in ("players", "num_players") if key in self.options), None)
            hint = f' Its option "{option}" sets the number.' if option else ""
            raise ArenaError(f"{error}{hint}") from None
