"""The keys `baselines` and `marks`: the organiser's own bots, and the points for beating them."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.documents import Node
from arena.errors import suggestion
from arena.plugins.finding import folded, without_suffix
from arena.tournament.entrants import Entrants, listed
from arena.values import to_number


@dataclass(frozen=True)
class Mark:
    baseline: str
    share: float
    points: float


def add_baselines(node: Node, entrants: Entrants) -> list[str]:
    """Enter them, and return their names."""
    names = []
    for item in listed(node, "baselines"):
        entry = entrants.add_one(item) if item.is_mapping else entrants.named(item)
        if folded(entry.name) in entrants.joining:
            item.fail(f'"{entry.name}" is the alias of an entrant too. Give one another name.')
        names.append(entry.name)
    return list(dict.fromkeys(names))


def read_marks(node: Node, baselines: Sequence[str]) -> tuple[Mark, ...]:
    marks, spelt = {}, {folded(name): name for name in baselines}
    for key, value in node.pairs("marks"):
        name = without_suffix(key.text("a baseline"))
        if not (baseline := spelt.get(folded(name))):
            hint = suggestion(name, baselines) if baselines else f"Add: baselines: [{name}]"
            key.fail(f'"{name}" has a mark, but is not a baseline. {hint}')
        if baseline in marks:
            key.fail(f'"{baseline}" has two marks. Keep one.')
        given = value.fields("a mark", ("share", "points"))
        if len(given) < 2:
            value.fail("a mark needs a share and its points, as in {share: 0.7, points: 40}.")
        marks[baseline] = Mark(baseline, _share(given["share"]), _points(given["points"]))
    return tuple(marks.values())


def _share(node: Node) -> float:
    text = node.value.strip() if isinstance(node.value, str) else ""
    number, whole = to_number(text.removesuffix("%")), 100 if text.endswith("%") else 1
    if number is None or not 0 <= number <= whole:
        node.refuse("share", "from 0 to 1, as in 0.7, or a percentage, as in 70%")
    return number / whole


def _points(node: Node) -> float:
    number = to_number(node.value) if isinstance(node.value, str) else None
    if number is None or not 0 <= number <= 10**9:
        node.refuse("points", "a number that is not negative")
    return number
