"""The plain way to play a game. `lockstep` plays many at once, and is tested against this."""

from collections.abc import Callable, Collection, Generator
from typing import Any

from arena.games.blame import GAME_ERRORS
from arena.players.player import Fault, Player, PlayerLost
from arena.referee.game_in_progress import GameInProgress

TellsOutcome = Callable[[int], bool]
"""Whether a bot, by its index at the table, is told how a game ended."""


def play_turns(game: GameInProgress, callers: Collection[int] = ()) -> Generator[int, Any, None]:
    """Play the game to its outcome.

    Whenever one of the seats in `callers` is to move, this yields it, and is sent its action.
    """
    players = _start(game)
    while movers := game.advance():
        faulted = set(game.faults)
        answers = []
        try:
            views = game.packing.packed_views(game.state, movers)
        except GAME_ERRORS as error:
            raise game.mistake(error) from None
        for seat, view in zip(movers, views):
            if seat in callers:
                answers.append((yield seat))
            elif seat in faulted or seat not in players:
                answers.append(game.random_action(seat))
            else:
                answers.append(game.faults.get(seat) or _ask(game, seat, players[seat], view))
        game.play_turn(movers, answers)


def finish_game(
    game: GameInProgress, tells_outcome: TellsOutcome = lambda bot: True
) -> dict[int, Fault]:
    """Returns the faults in the bots' `finish` by seat, which change no result."""
    faults = {}
    for seat, player in game.players().items():
        told = player.wants_outcomes and tells_outcome(game.bots[seat]) and seat not in game.faults
        try:
            found = player.finish([game.first_instance + seat], [game.outcome if told else None])
        except PlayerLost as lost:
            found = [lost.fault]
        if any(found):
            faults[seat] = found[0]
    return faults


def _start(game: GameInProgress) -> dict[int, Player]:
    players, seeds = game.players(), game.randomness.seat_seeds(game.number)
    for seat, occupant in enumerate(game.occupants):
        if isinstance(occupant, Fault):
            game.fault(seat, occupant)
        elif occupant is not None and seat not in game.faults:
            try:
                for fault in occupant.start([game.first_instance + seat], [seat], [seeds[seat]]):
                    if fault:
                        game.fault(seat, fault)
            except PlayerLost as lost:
                _lose(game, occupant, lost.fault)
    return players


def _ask(game: GameInProgress, seat: int, player: Player, view: Any) -> Any:
    try:
        return player.act_packed([game.first_instance + seat], [view])[0]
    except PlayerLost as lost:
        _lose(game, player, lost.fault)
        return lost.fault
    except GAME_ERRORS as error:  # perhaps from a view that cannot be sent
        raise game.mistake(error) from None


def _lose(game: GameInProgress, player: Player, fault: Fault) -> None:
    """A lost process takes all the seats that it held."""
    for seat, occupant in enumerate(game.occupants):
        if occupant is player:
            game.fault(seat, fault)
