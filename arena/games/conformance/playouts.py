"""Random playouts, with the checks run along the way."""

from collections.abc import Callable

from arena.games.blame import GAME_ERRORS, MODULE_PREFIX, Problem, definition, described, line_in
from arena.games.conformance import extras, packing, rules, states, views
from arena.games.conformance.context import CheckContext
from arena.games.interface import Game, State
from arena.rng import seeded
from arena.text import counted, printable

Check = Callable[[CheckContext, State], None]

LONGEST_PLAYOUT = 100_000
_LONGEST_ROUTE = 1000
CLOSE_LOOKS = 30
"""The first so many moves all get the costly checks; later ones get them ever more rarely."""

# The other checks rely on these two groups, so nothing more is tried once one of them fails.
_PLAYABLE: tuple[Check, ...] = (rules.check_turn, rules.check_outcome)
_COMPARABLE: tuple[Check, ...] = (
    rules.check_outcome_repeats,
    states.check_key,
    views.check_values,
    states.check_copy,
)

_CHEAP: tuple[Check, ...] = (
    rules.check_chance_is_declared,
    rules.check_simultaneous_is_declared,
    rules.check_loops_are_declared,
    rules.check_constant_sum,
    rules.check_pieces,
)
_COSTLY: tuple[Check, ...] = (
    rules.check_elimination,
    extras.check_sides,
    extras.check_unlisted_actions,
    states.check_actions_apply,
    states.check_equal_keys,
    packing.check_packing,
    views.check_secrecy,
    views.check_samples,
    views.check_views_travel,
    views.check_encoding,
    extras.check_pictures,
)

TELLING: tuple[Check, ...] = (
    rules.check_chance_is_declared,
    rules.check_simultaneous_is_declared,
    rules.check_outcome_repeats,
)
"""Cheap enough for every run. A game that fails them can be played, but its results may mislead."""


class CheckedPlayouts:
    def __init__(
        self, game: Game, seats: int, seed: int, *, thorough: bool, also: tuple[Check, ...] = ()
    ) -> None:
        self.also = also
        self.seen = CheckContext(game, seats, seeded(seed))
        self.thorough = thorough
        self.failed: set[Check] = set()
        self.problems: dict[str, str] = {}

    def problems_in(self, playouts: int) -> list[str]:
        game = self.seen.game
        if self._declarations_hold():
            game._require_seats(self.seen.seats)
            try:
                ended = [self._playout() for _ in range(playouts)]
                self.seen.begin_playout()
                if self.thorough:
                    rules.check_endings(game, ended, min(game.max_moves, LONGEST_PLAYOUT))
            except GAME_ERRORS as error:
                self._note(error)
        return list(self.problems.values())

    def _declarations_hold(self) -> bool:
        try:
            rules.check_declarations(self.seen.game)
        except Problem as problem:
            self._note(problem)
        return not self.problems

    def _playout(self) -> bool:
        seen = self.seen
        seen.begin_playout()
        state = states.checked_start(seen)
        longest = min(seen.game.max_moves, LONGEST_PLAYOUT if self.thorough else 200)
        while True:
            for check in _PLAYABLE:
                check(seen, state)
            over = state.outcome() is not None
            if over or seen.rng.random() * len(seen.history) < CLOSE_LOOKS:
                self._look_closely(state)
            self._run(_CHEAP if self.thorough else self.also, state)
            if over or len(seen.history) >= longest:
                return over
            move = seen.random_move(state)
            seen.history.append(move)
            state.apply(*move)

    def _look_closely(self, state: State) -> None:
        if self.thorough:
            for check in _COMPARABLE:
                check(self.seen, state)
        self._run(_COSTLY if self.thorough else (views.check_views_travel,), state)

    def _run(self, checks: tuple[Check, ...], state: State) -> None:
        for check in checks:
            if check not in self.failed:
                try:
                    check(self.seen, state)
                except Exception as error:
                    self.failed.add(check)
                    self._note(error)
                self.seen.detour.clear()

    def _note(self, error: BaseException) -> None:
        game, history = self.seen.game, self.seen.history + self.seen.detour
        if isinstance(error, Problem):
            where, what = definition(type(error.owner), error.method), str(error)
        else:
            where = line_in(error.__traceback__, MODULE_PREFIX, type(game).__module__)
            what = described(error).rstrip(".") + "."
        problem = f"{where or definition(type(game)) or game.name}: {what}"
        route = ", ".join(" and ".join(map(repr, move)) for move in history)
        if len(route) > _LONGEST_ROUTE:
            route = "..., " + route[-_LONGEST_ROUTE:].partition(", ")[2]
        seen_after = f" Seen after {counted(len(history), 'move')}: {route}" if history else ""
        # One mistake often trips several checks.
        self.problems.setdefault(problem, printable(problem + seen_after))
