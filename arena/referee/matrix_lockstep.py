"""The lockstep for a two-seat matrix, whose games all do the same thing in each round.

It keeps many games' scores in one list, so that a round runs no Python code for a game unless
chance or a fault sets that game apart. It is tested against `one_game`.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from itertools import compress, islice
from operator import add
from typing import Any

from arena.games.interface import Game
from arena.games.matrix.packing import ViewColumns, append_to_each
from arena.games.matrix.rules import ENDS, STANDS, Matrix, replaced
from arena.referee.game_in_progress import GameInProgress
from arena.referee.lockstep import GameInStep, Lockstep
from arena.tournament.deals import draw

_SEATS = (0, 1)
_FEWEST_ROUNDS = 8
"""In shorter games, setting the lists up costs more than it saves."""


def suits(game: Game) -> bool:
    return type(game) is Matrix and game.max_seats == len(_SEATS) and game.rounds >= _FEWEST_ROUNDS


class MatrixLockstep(Lockstep):
    def play(self, waiting: Iterator[GameInStep], on_end: Callable[[GameInProgress], None]) -> None:
        most = self._games_at_once
        while games := list(islice(waiting, most * len(_SEATS))):
            alike = defaultdict(list)
            for game in games:
                state: Any = game.state
                alike[*game.occupants, state.round].append(game)
            for group in alike.values():
                for at in range(0, len(group), most):
                    self._play_alike(group[at : at + most], on_end)

    def _play_alike(
        self, games: list[GameInStep], on_end: Callable[[GameInProgress], None]
    ) -> None:
        if len(games[0].players()) < len(_SEATS):
            super().play(iter(games), on_end)
            return
        self._start(games)
        for game in games:
            if not game.advance():
                on_end(game)
        if running := [game for game in games if game.outcome is None]:
            _Columns(running, on_end).play()
        self._finish(games)


class _Columns:
    """Games with the same players, in the same round. Each game's moves and past are kept up to
    date, and the rest of its state is written when it leaves."""

    def __init__(self, games: list[GameInStep], on_end: Callable[[GameInProgress], None]) -> None:
        states: list[Any] = [game.state for game in games]
        self.rules: Matrix = states[0].game
        self.on_end = on_end
        self.players = games[0].players()
        self.round: int = states[0].round
        self.games = games
        self.positions = {game: at for at, game in enumerate(games)}
        self.instances = [[game.first_instance + seat for game in games] for seat in _SEATS]
        self.scores = [[state.scores[seat] for state in states] for seat in _SEATS]
        self.moves = [game.moves for game in games]
        self.pasts = [state.past for state in states]
        self._column: Any = bytearray if type(self.pasts[0]) is bytearray else list
        """Bytes travel quicker, where the profiles' numbers fit."""
        self.news: Any = []
        self.events: dict[int, list[tuple[GameInStep, float]]] = defaultdict(list)
        """By round: the games in which chance will then do something, each with its draw."""
        self.stands = dict(self.rules._chances((self.rules._profiles[0], 0))).get(STANDS, 0.0)
        for game in games if self.rules.chance else ():
            self._find_event(game, self.round)

    def play(self) -> None:
        rules = self.rules
        payoffs = [[rules.payoffs[profile][seat] for profile in rules._profiles] for seat in _SEATS]
        usual_moves = [profile + (STANDS,) * rules.chance for profile in rules._profiles]
        while self.games:
            self._ask()
            deque(map(list.extend, self.moves, map(usual_moves.__getitem__, self.news)), 0)
            ended = [game for game, u in self.events.pop(self.round, ()) if self._settle(game, u)]
            if not self.games:
                return
            append_to_each(self.pasts, self.news)
            self.scores = [
                list(map(add, scores, map(payoff.__getitem__, self.news)))
                for scores, payoff in zip(self.scores, payoffs)
            ]
            self.round += 1
            if ended := self.games if self.round > rules.rounds else ended:
                for game in ended:
                    self._write_state(game).moving = ()
                self._drop(ended)

    def _ask(self) -> None:
        """Set `news` to what the seats choose. A game with any other answer is forfeited."""
        answers = [self.players[s].act_packed(self.instances[s], self._views(s)) for s in _SEATS]
        try:
            self.news = self._column(map(self.rules._numbers.__getitem__, zip(*answers)))
        except KeyError:
            self.news = list(map(self.rules._numbers.get, zip(*answers)))
            faulted = []
            for game, number, *pair in zip(self.games, self.news, *answers):
                if number is None:
                    self._write_state(game)
                    game.play_turn(_SEATS, pair)
                    faulted.append(game)
            self._drop(faulted)

    def _views(self, seat: int) -> Any:
        if self.news:
            return ViewColumns(seat, self.round, self.scores, self.pasts, self.news)
        return [game.packing.packed_views(game.state, _SEATS)[seat] for game in self.games]

    def _find_event(self, game: GameInStep, first_round: int) -> None:
        stands = self.stands
        for number, uniform in zip(range(first_round, self.rules.rounds + 1), game.draws):
            if uniform >= stands:
                self.events[number].append((game, uniform))
                return

    def _settle(self, game: GameInStep, uniform: float) -> bool:
        """Make chance's moves in this round. True if they end the game."""
        if (at := self.positions.get(game)) is None:
            return False
        rules, moves = self.rules, game.moves
        pending = rules._profiles[self.news[at]], 0
        moves[-1] = draw(rules._chances(pending), uniform)
        while moves[-1] not in (STANDS, ENDS):
            pending = replaced(pending[0], moves[-1])
            moves.append(draw(rules._chances(pending), next(game.draws)))
        self.news[at] = rules._numbers[pending[0]]
        if moves[-1] == ENDS:
            return True
        self._find_event(game, self.round + 1)
        return False

    def _write_state(self, game: GameInStep) -> Any:
        state: Any = game.state
        at = self.positions[game]
        state.round, state.scores = self.round, (self.scores[0][at], self.scores[1][at])
        state.last = state.chosen = self.rules._profiles[state.past[-1]] if state.past else None
        return state

    def _drop(self, over: list[GameInStep]) -> None:
        for game in over:
            game.advance()
            self.on_end(game)
        stays = [game.outcome is None for game in self.games]

        def rest(column: list[Any]) -> list[Any]:
            return list(compress(column, stays))

        self.games, self.moves = rest(self.games), rest(self.moves)
        self.pasts, self.news = rest(self.pasts), rest(self.news)
        self.instances, self.scores = list(map(rest, self.instances)), list(map(rest, self.scores))
        self.positions = dict(zip(self.games, range(len(self.games))))
