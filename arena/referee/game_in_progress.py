"""One game, as the referee follows it: chance, faults and the verdict."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from arena.games.actions import accepted, random_action, unwrapped, why_refused
from arena.games.blame import GAME_ERRORS
from arena.games.conformance.mistakes import as_mistake, require_sound
from arena.games.conformance.rules import require_movers, require_probabilities
from arena.games.interface import Game, Outcome
from arena.games.packing import Packing
from arena.games.sides import Sides
from arena.players.answers import illegal
from arena.players.player import Fault, Player
from arena.referee import verdicts
from arena.rng import Rng
from arena.tournament.deals import Randomness, draw

Occupant = Player | Fault | None
"""A seat has a player; or has forfeited before the start; or is the referee's, in a trial."""

NOT_PLAYED = "not played, "
"""How the detail of a fault starts if Arena had given up on the bot."""
_NOT_LISTED = (
    "This game's actions are too many to list, so view.legal_actions is None. A bot that picks "
    "from the list or tries all of it, as uniform and mcts do, cannot play it"
)


class GameInProgress:
    """Whatever calls the game's code passes its errors through `mistake`."""

    __slots__ = (
        "_sound_movers",
        "_stand_in",
        "alive",
        "bots",
        "draws",
        "faulted_at",
        "faults",
        "first_instance",
        "game",
        "moves",
        "number",
        "occupants",
        "opening",
        "outcome",
        "packing",
        "randomness",
        "sides",
        "state",
        "stop_early",
    )

    def __init__(
        self,
        packing: Packing,
        sides: Sides,
        randomness: Randomness,
        number: int,
        bots: list[int],
        occupants: Sequence[Occupant],
        first_instance: int = 0,
        stop_early: bool = False,
    ) -> None:
        self.game: Game = packing.game
        self.packing = packing
        self.sides = sides
        try:
            self.state = packing.start(len(bots))
        except GAME_ERRORS as error:
            raise as_mistake(error, self.game, len(bots), None, ()) from None
        self.randomness = randomness
        self.number = number
        self.bots = bots
        """For each seat, its bot's index at the table."""
        self.occupants = occupants
        self.first_instance = first_instance
        """The number of seat 0's instance. Those of the other seats follow."""
        self.stop_early = stop_early
        self.moves: list[Any] = []
        self.opening = 0
        """How many of the moves were the opening's."""
        self.faults: dict[int, Fault] = {}
        """By seat, for every seat of a side that has faulted."""
        self.faulted_at: dict[int, int] = {}
        """For the one seat of each such side that did it: how many moves had been made."""
        self.outcome: Outcome | None = None
        self.alive: tuple[int, ...] | None = None
        self.draws = randomness.chance(number)
        """One for each move of chance."""
        self._stand_in: Rng | None = None
        self._sound_movers = packing.sound_movers(len(bots))

    def mistake(self, error: BaseException, pending: Sequence[Any] = ()) -> BaseException:
        """`pending` is the answers that were being applied."""
        moves = [*self.moves, *(unwrapped(a) for a in pending if not isinstance(a, Fault))]
        return as_mistake(error, self.game, len(self.bots), self.state, moves)

    def open_with(self, moves: list[Any]) -> None:
        at = 0
        while at < len(moves):
            count = len(self.state.movers()) or 1
            self.state.apply(*moves[at : at + count])
            at += count
        self.moves, self.opening = list(moves), len(moves)

    def players(self) -> dict[int, Player]:
        """By seat, for the seats that have one."""
        seats = enumerate(self.occupants)
        return {seat: who for seat, who in seats if who is not None and not isinstance(who, Fault)}

    def fault(self, seat: int, fault: Fault) -> None:
        """Only a side's first fault counts. From there on the referee moves for all its seats."""
        if seat not in self.faults:
            self.faults.update(dict.fromkeys(self.sides.team_of(seat), fault))
            self.faulted_at[seat] = len(self.moves)

    def random_action(self, seat: int) -> Any:
        """The referee's move for a seat that has faulted, or that no bot holds."""
        if self._stand_in is None:
            self._stand_in = self.randomness.rng("stand-in", self.number)
        try:
            return random_action(self.state, seat, self._stand_in)
        except GAME_ERRORS as error:
            raise self.mistake(error) from None

    def play_turn(self, movers: tuple[int, ...], answers: list[Any]) -> None:
        """Apply the movers' answers, with a random action for each that is not a legal one."""
        state, actions = self.state, answers
        try:
            if not self.packing.apply_if_legal(state, movers, answers):
                actions = list(map(self._action_for, movers, answers))
                if self._forfeited():
                    return
                state.apply(*actions)
        except GAME_ERRORS as error:
            raise self.mistake(error, actions) from None
        self.moves += actions

    def _action_for(self, seat: int, answer: Any) -> Any:
        if (action := accepted(self.state, seat, answer)) is not None:
            return action
        if self.game._is_a_python_file:
            try:
                require_sound(self.game, len(self.bots), self.state)
            except GAME_ERRORS as error:
                raise self.mistake(error) from None
        if not isinstance(answer, Fault):
            answer = self._illegal(seat, answer)
        elif "'NoneType'" in answer.detail and self.state.legal_actions(seat) is None:
            answer = replace(answer, detail=f"{answer.detail}. {_NOT_LISTED}")
        self.fault(seat, answer)
        return self.random_action(seat)

    def _illegal(self, seat: int, answer: Any) -> Fault:
        player = self.occupants[seat]
        assert player is not None and not isinstance(player, Fault)
        view = self.state.view(seat)
        what = illegal(answer, view) + why_refused(self.state, seat, answer)
        return Fault("illegal", f"{player.entry.source.shown}: {what}")

    def _forfeited(self) -> bool:
        return bool(self.faults) and len(self.faulted_at) >= self.sides.count - 1

    def advance(self) -> tuple[int, ...]:
        """Make chance's moves. Returns the seats to ask, or none once `outcome` is set."""
        game, state, moves, sound = self.game, self.state, self.moves, self._sound_movers
        try:
            if self.faults and self._forfeited():
                given_up = any(isinstance(who, Fault) for who in self.occupants)
                reason = "not_played" if given_up and len(moves) == self.opening else "forfeit"
                self.outcome = verdicts.forfeit(game, self.sides, state, self.faulted_at, reason)
                return ()
            while not (movers := state.movers()) and len(moves) < game.max_moves:
                if not (chances := state.chances()):
                    break
                if sound is not None:
                    require_probabilities(state, chances)
                moves.append(draw(chances, next(self.draws)))
                state.apply(moves[-1])
            if movers and sound is not None and movers not in sound:
                require_movers(state, movers, len(self.bots))
                sound.add(movers)
            if movers and len(moves) < game.max_moves and not self.stop_early:
                return movers
            self.outcome = self._verdict(movers)
        except GAME_ERRORS as error:
            raise self.mistake(error) from None
        return () if self.outcome else movers

    def _verdict(self, movers: tuple[int, ...]) -> Outcome | None:
        game, state, sides, moves = self.game, self.state, self.sides, len(self.moves)
        played = None if movers else verdicts.by_the_rules(game, sides, state)
        survivors: list[int] = []
        if self.stop_early and (alive := state.seats_in()) is not self.alive:
            self.alive = alive
            undecided = played is None or sides.by_side(played).winner is None
            if undecided and len({self.bots[seat] for seat in alive}) == 1:
                survivors = list(dict.fromkeys([sides.of_seat[seat] for seat in alive]))
        if played is None:
            if len(survivors) < 2 and moves < game.max_moves:
                if movers:
                    return None
                raise ValueError("a state has no movers, no chances and no outcome")
            played = verdicts.capped(game, sides, state, moves)
        return verdicts.final(game, sides, played, survivors, self.faulted_at, self.bots)
