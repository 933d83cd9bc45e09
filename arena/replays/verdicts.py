"""How a game ended, in sentences."""

from collections import Counter
from collections.abc import Mapping, Sequence

from arena.games.interface import Game, Outcome
from arena.games.sides import Sides
from arena.text import counted

FAULTS = {
    "crash": "crashed",
    "timeout": "ran out of time",
    "memory": "ran out of memory",
    "illegal": "made an illegal move",
    "load": "could not load",
}
_REFEREES_ENDINGS = {
    "finished": "",
    "max_moves": "the referee stopped the game at its limit of moves",
    "stop_early": "it held every seat that was still in, so the game was stopped",
}
_MOST_NAMED = 4


def side_names(names: Sequence[str], sides: Sides) -> list[str]:
    """From the bots by seat. Each side has its seats too, unless its name is enough."""
    copies, named = Counter(names), []
    for seats in sides.members:
        name = _joined(list(dict.fromkeys(names[seat] for seat in seats)))
        if len(seats) > 1 or copies[name] > 1:
            name += f" (seat{'s' * (len(seats) > 1)} {_joined(list(map(str, seats)))})"
        named.append(name)
    return named


def verdict(
    game: Game,
    sides: Sides,
    names: Sequence[str],
    outcome: Outcome,
    faults: Mapping[int, str],
    on_the_table: Outcome | None = None,
) -> str:
    """`faults` has the kind of each by its seat. `on_the_table` is the last state's own outcome."""
    who = side_names(names, sides)
    faulted = [f"{who[sides.of_seat[seat]]} {FAULTS[kind]}" for seat, kind in faults.items()]
    places = [outcome.places[seats[0]] for seats in sides.members]
    # Arena 1.0 stored whatever winner a game named.
    winner = next((side for side, of in enumerate(sides.members) if outcome.winner in of), None)
    if winner is not None:
        head = f"The winner is {who[winner]}"
    elif len(first := [who[side] for side, place in enumerate(places) if place == 1]) == 1:
        head = f"Nobody wins, though {first[0]} is ahead"
    elif len(first) == len(who):
        head = "It is a draw"
    else:
        head = f"Nobody wins, since {_joined(first)} share first place" if first else "Nobody wins"
    if outcome.reason == "not_played":
        return f"{head}, by forfeit. The game was not played: in earlier ones, {_joined(faulted)}."
    if outcome.reason == "forfeit":
        return f"{head}, by forfeit: {_joined(faulted)}."
    if outcome.rounds > 1:
        head += f", after {counted(outcome.rounds, 'round')}"
    if not faults:
        last = [who[side] for side, place in enumerate(places) if place == max(places)]
        ending = {**game._endings_in_words, **_REFEREES_ENDINGS}.get(outcome.reason)
        if ending is None:
            ending = outcome.reason.replace("_", " ").rstrip(".")
        else:
            ending = ending.format(last=_joined(last))
        return f"{head}: {ending}." if ending else f"{head}."
    told = f"{head}. The referee took over at random when {_joined(faulted)}."
    best = sides.by_side(on_the_table).winner if on_the_table else None
    if best is not None and best in [sides.of_seat[seat] for seat in faults]:
        return f"{told} Its moves won for {who[best]}, but a bot that faults is placed last."
    return f"{told} A bot that faults is placed last."


def _joined(items: Sequence[str]) -> str:
    if len(items) > _MOST_NAMED:
        items = [*items[: _MOST_NAMED - 1], f"{len(items) - _MOST_NAMED + 1:,} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
