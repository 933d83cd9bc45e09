"""Many games in step, so that each bot gets one message with all of its pending views.

The loops here run once for every move of every game, so they lean on `map` and on list
operations, which stay in C.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from operator import itemgetter
from typing import Any

from arena.players.answers import illegal
from arena.players.player import Fault, Player, PlayerLost
from arena.referee.game_in_progress import GameInProgress
from arena.tournament.deals import SEED_BYTES

Occupant = Player | Fault | None
"""A seat has a player; or has forfeited before the start; or is the referee's, in a trial."""


class Lockstep:
    """With more than one game in flight, `PlayerLost` escapes: who is to blame is not certain."""

    def __init__(
        self,
        width: int,
        occupants: Callable[[GameInProgress], Sequence[Occupant]],
        where: Sequence[str],
        tells_outcome: Callable[[int], bool],
        on_finish_fault: Callable[[GameInProgress, int, Fault], None],
    ) -> None:
        self.width = width
        self.occupants = occupants
        self.where = where
        """For each bot of the table, its file, for messages."""
        self.tells_outcome = tells_outcome
        self.on_finish_fault = on_finish_fault
        self.boxes: dict[Player, list[Any]] = {}
        self.own_box: list[Any] = []
        self.seated: dict[int, tuple[GameInProgress, Sequence[Occupant]]] = {}
        self.seats = 0

    def play(
        self, waiting: Iterator[GameInProgress], landed: Callable[[GameInProgress], None]
    ) -> None:
        flying: list[GameInProgress] = []
        ended: list[GameInProgress] = []
        more = True
        while flying or more:
            if more and len(flying) <= self.width * 3 // 4:
                self._finish(ended)
                fresh = list(islice(waiting, self.width - len(flying)))
                more = bool(fresh)
                self._start(fresh)
                over = [game for game in fresh if not self._route(game)]
                flying += fresh
            else:
                over = self._step(flying)
            if over:
                flying = [game for game in flying if game.outcome is None]
                ended += over
                for game in over:
                    landed(game)
        self._finish(ended)

    def _step(self, flying: list[GameInProgress]) -> list[GameInProgress]:
        """One move in every game. Returns the games that it ended."""
        views: list[Any] = []
        tickets: list[int] = []
        boxes: list[list[Any]] = []
        for game in flying:
            views += game.state._packed_views()
            tickets += game.tickets
            boxes += game.boxes
        deque(map(list.append, boxes, views), 0)
        deque(map(list.append, boxes, tickets), 0)
        self._fill_boxes()
        answers = list(map(list.pop, boxes))

        over = []
        end = 0
        cap, stop_early = flying[0].game.max_moves, flying[0].stop_early
        for game in flying:
            start = end
            end += game.count
            actions = answers[start:end]
            state, moves = game.state, game.moves
            if state._apply_if_legal(actions):
                moves += actions
            else:
                self._judge(game, actions)
            if (
                state.movers() is not game.movers
                or len(moves) >= cap
                or (stop_early and state.seats_in() is not game.alive)
            ) and not self._route(game):
                over.append(game)
        return over

    def _fill_boxes(self) -> None:
        """A box holds views, then their tickets. Replace those by the answers, last first."""
        for player, box in self.boxes.items():
            if count := len(box) // 2:
                try:
                    box[:] = reversed(player.act(box[count:], box[:count]))
                except PlayerLost as lost:
                    box[:] = [self._lose(player, lost)] * count
        if box := self.own_box:
            asked = [divmod(ticket, self.seats) for ticket in box[len(box) // 2 :]]
            box[:] = reversed([self.seated[index][0].random_action(seat) for index, seat in asked])

    def _route(self, game: GameInProgress) -> bool:
        """Find who moves next. False if the game is over."""
        game.movers = movers = game.advance()
        game.count = len(movers)
        if game.count > 1:
            pick = itemgetter(*movers)
            game.tickets, game.boxes = pick(game.seat_tickets), pick(game.seat_boxes)
        elif movers:
            game.tickets, game.boxes = [game.first_ticket + movers[0]], [game.seat_boxes[movers[0]]]
        return bool(movers)

    def _judge(self, game: GameInProgress, answers: list[Any]) -> None:
        """Some answer was not a legal action."""
        state, actions = game.state, []
        for seat, answer in zip(state.movers(), answers):
            legal = state.legal_actions(seat)
            if isinstance(answer, Fault):
                self._fault(game, seat, answer)
            elif answer not in legal:
                detail = f"{self.where[game.bots[seat]]}: {illegal(answer, state.view(seat))}"
                self._fault(game, seat, Fault("illegal", detail))
            sound = answer in legal
            actions.append(legal[legal.index(answer)] if sound else game.random_action(seat))
        if len(game.faults) < self.seats - 1:
            state.apply(*actions)
            game.moves += actions

    def _fault(self, game: GameInProgress, seat: int, fault: Fault) -> None:
        game.faults.setdefault(seat, fault)
        game.faulted_at.setdefault(seat, len(game.moves))
        game.seat_boxes[seat] = self.own_box
        game.movers = None

    def _lose(self, player: Player, lost: PlayerLost) -> Fault:
        if self.width > 1:
            raise lost
        for game, occupants in self.seated.values():
            for seat, occupant in enumerate(occupants):
                if occupant is player:
                    self._fault(game, seat, lost.fault)
        return lost.fault

    def _start(self, games: list[GameInProgress]) -> None:
        orders: dict[Player, tuple[list[int], list[int], list[int]]] = {}
        for game in games:
            self.seats = len(game.bots)
            occupants = self.occupants(game)
            self.seated[game.first_ticket // self.seats] = game, occupants
            game.seat_boxes = [self.own_box] * self.seats
            game.seat_tickets = list(range(game.first_ticket, game.first_ticket + self.seats))
            seeds = game.deals.seat_seeds(game.number)
            for seat, occupant in enumerate(occupants):
                if isinstance(occupant, Fault):
                    self._fault(game, seat, occupant)
                elif occupant is not None:
                    if occupant not in orders:
                        orders[occupant] = [], [], []
                        self.boxes.setdefault(occupant, [])
                    game.seat_boxes[seat] = self.boxes[occupant]
                    tickets, seats, states = orders[occupant]
                    tickets.append(game.first_ticket + seat)
                    seats.append(seat)
                    at = seat * SEED_BYTES
                    states.append(int.from_bytes(seeds[at : at + SEED_BYTES], "little"))
        for player, order in orders.items():
            try:
                faults = player.start(*order)
            except PlayerLost as lost:
                self._lose(player, lost)
                continue
            for ticket, fault in zip(order[0], faults) if any(faults) else ():
                if fault:
                    index, seat = divmod(ticket, self.seats)
                    self._fault(self.seated[index][0], seat, fault)

    def _finish(self, ended: list[GameInProgress]) -> None:
        orders: dict[Player, list[tuple[GameInProgress, int]]] = {}
        for game in ended:
            _, occupants = self.seated.pop(game.first_ticket // self.seats)
            for seat, occupant in enumerate(occupants):
                if occupant is not None and not isinstance(occupant, Fault):
                    orders.setdefault(occupant, []).append((game, seat))
        ended.clear()
        for player, seats in orders.items():
            told = player.wants_outcomes and self.tells_outcome(seats[0][0].bots[seats[0][1]])
            outcomes = [g.outcome if told and seat not in g.faults else None for g, seat in seats]
            try:
                faults = player.finish([game.first_ticket + seat for game, seat in seats], outcomes)
            except PlayerLost as lost:
                self.on_finish_fault(*seats[0], lost.fault)
                if self.width > 1:
                    raise
                continue
            for (game, seat), fault in zip(seats, faults) if any(faults) else ():
                if fault:
                    self.on_finish_fault(game, seat, fault)
