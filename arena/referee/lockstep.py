"""Many games in step, so that each bot gets one message with all of its pending views.

`one_game` is the plain version of this. The loops here run once for every move of every game, so
they lean on `map` and on list operations, which stay in C.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from operator import itemgetter
from typing import Any

from arena.games.blame import GAME_ERRORS
from arena.players.player import Fault, Player, PlayerLost
from arena.referee.game_in_progress import GameInProgress
from arena.referee.one_game import TellsOutcome

Queue = list[Any]
"""What one player is to be asked: views, then their instances. Its answers then replace them."""
_NOTHING: list[Any] = []


class GameInStep(GameInProgress):
    """A game that knows which queue each seat's views go to, and the same for its movers alone."""

    __slots__ = (
        "count",
        "instances",
        "movers",
        "queues",
        "routes",
        "seat_instances",
        "seat_queues",
    )

    movers: tuple[int, ...]
    count: int
    instances: Sequence[int]
    queues: Sequence[Queue]
    routes: dict[tuple[int, ...], tuple[int, Sequence[int], Sequence[Queue]]]
    """The three above, for the single movers that the game has had since its last fault."""
    seat_instances: list[int]
    seat_queues: list[Queue]


class Lockstep:
    """`PlayerLost` escapes from it: with several games in a process, the blame is not certain."""

    def __init__(
        self,
        games_at_once: int,
        tells_outcome: TellsOutcome,
        on_finish_fault: Callable[[GameInProgress, int, Fault], None],
    ) -> None:
        self._games_at_once = games_at_once
        self._tells_outcome = tells_outcome
        self._on_finish_fault = on_finish_fault
        self._queues: dict[Player, Queue] = {}
        self._referees_queue: Queue = []
        """For the seats that the referee plays at random."""
        self._games: dict[int, GameInStep] = {}
        """By the number of any of its instances, divided by the seats."""
        self._seats = 0

    def play(self, waiting: Iterator[GameInStep], on_end: Callable[[GameInProgress], None]) -> None:
        running: list[GameInStep] = []
        ended: list[GameInStep] = []
        more = True
        while running or more:
            if more and len(running) <= self._games_at_once * 3 // 4:
                self._finish(ended)
                fresh = list(islice(waiting, self._games_at_once - len(running)))
                more = bool(fresh)
                self._start(fresh)
                over = [game for game in fresh if not self._find_movers(game)]
                running += fresh
            else:
                over = self._step(running)
            if over:
                running = [game for game in running if game.outcome is None]
                ended += over
                for game in over:
                    on_end(game)
        self._finish(ended)

    def _step(self, running: list[GameInStep]) -> list[GameInStep]:
        """One turn in every game. Returns the games that it ended."""
        views: list[Any] = []
        instances: list[int] = []
        queues: list[Queue] = []
        packed_views = running[0].packing.packed_views
        try:
            for game in running:
                views += packed_views(game.state, game.movers)
                instances += game.instances
                queues += game.queues
        except GAME_ERRORS as error:
            raise game.mistake(error) from None
        deque(map(list.append, queues, views), 0)
        deque(map(list.append, queues, instances), 0)
        try:
            self._answer_queues()
        except PlayerLost:
            raise
        except GAME_ERRORS as error:  # perhaps from a view that cannot be sent
            mistakes = (game.mistake(error) for game in running)
            raise next((found for found in mistakes if found is not error), error) from None
        return self._apply(running, list(map(list.pop, queues)))

    def _apply(self, running: list[GameInStep], answers: list[Any]) -> list[GameInStep]:
        over = []
        end = 0
        apply_if_legal = running[0].packing.apply_if_legal
        cap, stop_early = running[0].game.max_moves, running[0].stop_early
        try:
            for game in running:
                start = end
                end += game.count
                pending = answers[start:end]
                state, moves = game.state, game.moves
                if apply_if_legal(state, game.movers, pending):
                    moves += pending
                    pending = _NOTHING
                    if len(moves) < cap and not (stop_early and state.seats_in() is not game.alive):
                        if (movers := state.movers()) is game.movers:
                            continue
                        if route := game.routes.get(movers):
                            game.movers = movers
                            game.count, game.instances, game.queues = route
                            continue
                else:
                    game.play_turn(game.movers, pending)
                    self._take_over_faulted_seats(game)
                if not self._find_movers(game):
                    over.append(game)
        except GAME_ERRORS as error:
            raise game.mistake(error, pending) from None
        return over

    def _answer_queues(self) -> None:
        """Replace what is in each queue by its answers, the last first."""
        for player, queue in self._queues.items():
            if count := len(queue) // 2:
                queue[:] = reversed(player.act_packed(queue[count:], queue[:count]))
        if queue := self._referees_queue:
            asked = [divmod(instance, self._seats) for instance in queue[len(queue) // 2 :]]
            queue[:] = reversed([self._games[index].random_action(seat) for index, seat in asked])

    def _find_movers(self, game: GameInStep) -> bool:
        """False if the game is over."""
        game.movers = movers = game.advance()
        game.count = len(movers)
        if game.count > 1:
            pick = itemgetter(*movers)
            game.instances, game.queues = pick(game.seat_instances), pick(game.seat_queues)
        elif movers:
            game.instances = [game.first_instance + movers[0]]
            game.queues = [game.seat_queues[movers[0]]]
            game.routes[movers] = 1, game.instances, game.queues
        return bool(movers)

    def _take_over_faulted_seats(self, game: GameInStep) -> None:
        for seat in game.faults:
            game.seat_queues[seat] = self._referees_queue
            game.routes.clear()

    def _start(self, games: list[GameInStep]) -> None:
        requests: dict[Player, tuple[list[int], list[int], list[int]]] = {}
        for game in games:
            self._seats = len(game.bots)
            self._games[game.first_instance // self._seats] = game
            game.seat_queues, game.routes = [self._referees_queue] * self._seats, {}
            game.seat_instances = [*range(game.first_instance, game.first_instance + self._seats)]
            seat_seeds = game.randomness.seat_seeds(game.number)
            for seat, occupant in enumerate(game.occupants):
                if isinstance(occupant, Fault):
                    game.fault(seat, occupant)
                elif occupant is not None:
                    if occupant not in requests:
                        requests[occupant] = [], [], []
                        self._queues.setdefault(occupant, [])
                    game.seat_queues[seat] = self._queues[occupant]
                    instances, seats, seeds = requests[occupant]
                    instances.append(game.first_instance + seat)
                    seats.append(seat)
                    seeds.append(seat_seeds[seat])
        for player, request in requests.items():
            faults = player.start(*request)
            for instance, fault in zip(request[0], faults) if any(faults) else ():
                if fault:
                    index, seat = divmod(instance, self._seats)
                    self._games[index].fault(seat, fault)
                    self._take_over_faulted_seats(self._games[index])

    def _finish(self, ended: list[GameInStep]) -> None:
        requests: dict[Player, list[tuple[GameInStep, int]]] = {}
        for game in ended:
            del self._games[game.first_instance // self._seats]
            for seat, occupant in enumerate(game.occupants):
                if occupant is not None and not isinstance(occupant, Fault):
                    requests.setdefault(occupant, []).append((game, seat))
        ended.clear()
        for player, seats in requests.items():
            told = player.wants_outcomes and self._tells_outcome(seats[0][0].bots[seats[0][1]])
            outcomes = [g.outcome if told and seat not in g.faults else None for g, seat in seats]
            try:
                faults = player.finish([g.first_instance + seat for g, seat in seats], outcomes)
            except PlayerLost as lost:
                self._on_finish_fault(*seats[0], lost.fault)
                raise
            for (game, seat), fault in zip(seats, faults) if any(faults) else ():
                if fault:
                    self._on_finish_fault(game, seat, fault)
