"""One game, as the referee follows it."""

from collections.abc import Iterator, Sequence
from typing import Any

from arena.games.interface import Game, Outcome
from arena.players.player import Fault
from arena.referee import verdicts
from arena.rng import Rng
from arena.tournament.deals import Deals, draw


class GameInProgress:
    __slots__ = (
        "_chance",
        "_stand_in",
        "alive",
        "bots",
        "boxes",
        "count",
        "deals",
        "faulted_at",
        "faults",
        "first_ticket",
        "game",
        "movers",
        "moves",
        "number",
        "outcome",
        "seat_boxes",
        "seat_tickets",
        "state",
        "stop_early",
        "tickets",
    )

    def __init__(
        self, game: Game, deals: Deals, number: int, bots: list[int], stop_early: bool
    ) -> None:
        self.game = game
        self.deals = deals
        self.number = number
        self.bots = bots
        """For each seat, its bot's index at the table."""
        self.stop_early = stop_early
        self.state = game.start(len(bots))
        self.moves: list[Any] = []
        self.faults: dict[int, Fault] = {}
        self.faulted_at: dict[int, int] = {}
        self.outcome: Outcome | None = None
        self.alive: tuple[int, ...] | None = None
        self.movers: tuple[int, ...] | None = None
        self._chance: Iterator[float] | None = None
        self._stand_in: Rng | None = None
        # The rest is the flight's: where each seat's views go, and the same for the movers alone.
        self.first_ticket = 0
        self.seat_boxes: list[list[Any]] = []
        self.seat_tickets: list[int] = []
        self.boxes: Sequence[list[Any]] = ()
        self.tickets: Sequence[int] = ()
        self.count = 0

    def random_action(self, seat: int) -> Any:
        """The referee's move for a seat that has faulted, or that no bot holds."""
        if self._stand_in is None:
            self._stand_in = self.deals.rng("stand-in", self.number)
        return self._stand_in.choice(self.state.legal_actions(seat))

    def advance(self) -> tuple[int, ...]:
        """Make chance's moves. Returns the seats to ask, or none once `outcome` is set."""
        game, state, seats = self.game, self.state, len(self.bots)
        if self.faults and len(self.faults) >= seats - 1:
            self.outcome = verdicts.forfeited(game, state, seats, self.faults)
            return ()
        while not (movers := state.movers()) and len(self.moves) < game.max_moves:
            if not (chances := state.chances()):
                break
            if self._chance is None:
                self._chance = self.deals.chance(self.number)
            self.moves.append(draw(chances, next(self._chance)))
            state.apply(self.moves[-1])
        outcome = None if movers else state.outcome()
        if self.stop_early and (alive := state.seats_in()) is not self.alive:
            self.alive = alive
            undecided = outcome is None or outcome.winner is None
            if undecided and len(alive) > 1 and len({self.bots[seat] for seat in alive}) == 1:
                standing = outcome or verdicts.capped(game, state, seats, len(self.moves))
                outcome = verdicts.stopped_early(game, standing, alive)
        if outcome is None:
            if len(self.moves) >= game.max_moves:
                outcome = verdicts.capped(game, state, seats, len(self.moves))
            elif movers:
                return movers
            else:
                raise ValueError("a state has no movers, no chances and no outcome")
        self.outcome = (
            verdicts.without(game, outcome, self.faults, self.bots) if self.faults else outcome
        )
        return ()
