"""A matrix game's stored moves, round by round, without playing them through its rules."""

from collections.abc import Sequence

from arena.games.matrix.rules import ENDS, STANDS, Matrix, replaced


def rounds_of(game: Matrix, moves: list[str]) -> tuple[Sequence[int], list[str], list[str]]:
    """The position among the moves where each round starts; all the seats' actions as played, in
    order; and the same as chosen."""
    seats = game.max_seats
    if not game.chance:
        return range(0, len(moves), seats), moves, moves
    starts, at = [], 0
    played: list[str] = []
    chosen: list[str] = []
    while at < len(moves):
        starts.append(at)
        actions = tuple(moves[at : (at := at + seats)])
        chosen += actions
        while (word := moves[at]) != STANDS and word != ENDS:
            actions, at = replaced(actions, word)[0], at + 1
        played += actions
        at += 1
    return starts, played, chosen
