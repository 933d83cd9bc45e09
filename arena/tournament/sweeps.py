"""The key `sweep`: a tournament for each combination of some options and params."""

import hashlib
import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, NamedTuple
from urllib.parse import quote

from arena.documents import Node, changed_params, keyword, typed_values
from arena.errors import suggestion
from arena.plugins.finding import folded
from arena.tournament.entrants import listed
from arena.tournament.keys import MAX_GAMES
from arena.tournament.model import Tournament
from arena.tournament.roles import roles_of
from arena.values import TypedValues, to_number, to_whole

MAX_POINTS = 1000
_GAME = "game"
_LONGEST_LABEL = 150
_RANGE = re.compile(r"\.\.\.?|\N{HORIZONTAL ELLIPSIS}| to ")
_DASHED_RANGE = re.compile(r"(\d+) ?[-\N{EN DASH}] ?(\d+)")


class Point(NamedTuple):
    values: dict[str, Any]
    """By swept key."""
    tournament: Tournament
    """Its name is the sweep's, a slash, and the point's label."""


@dataclass(frozen=True)
class Sweep:
    name: str
    points: tuple[Point, ...]

    def overridden(self, workers: int | None, trusted: bool) -> "Sweep":
        points = [Point(values, t.overridden(workers, trusted)) for values, t in self.points]
        return Sweep(self.name, tuple(points))


class _SweptKey(NamedTuple):
    node: Node
    owner: str
    """`game`, or a bot's name."""
    name: str
    values: list[Node]

    @property
    def is_of_the_game(self) -> bool:
        return folded(self.owner) == _GAME


def read_sweep(node: Node, with_options: Callable[[Mapping[str, Node]], Tournament]) -> Sweep:
    """`with_options` reads the rest of the file, with these options for its game."""
    keys = [_swept_key(key, values) for key, values in node.pairs("sweep")]
    if not keys:
        node.fail("a sweep needs a key, as in: sweep: {game.noise: [0, 0.1]}")
    if (count := math.prod(len(key.values) for key in keys)) > MAX_POINTS:
        node.fail(f"this sweep has {count:,} points, and the limit is {MAX_POINTS:,}.")
    by_options: dict[str, Tournament] = {}
    points: dict[str, Point] = {}
    for chosen in product(*(key.values for key in keys)):
        options = {key.name: value for key, value in zip(keys, chosen) if key.is_of_the_game}
        if (known := repr(options)) not in by_options:
            by_options[known] = with_options(options)
        name, point = by_options[known].name, _point(by_options[known], keys, chosen)
        if points.setdefault(label := label_of(point.values), point) is not point:
            node.fail(f"the point {label} comes twice. Give each value once.")
    if (games := sum(_games_of(t) for _, t in points.values())) > MAX_GAMES:
        node.fail(f"this sweep makes {games:,} games, and the limit is {MAX_GAMES:,}.")
    named = [Point(v, replace(t, name=f"{name}/{label}")) for label, (v, t) in points.items()]
    return Sweep(name, tuple(named))


def value_text(value: object) -> str:
    """As it would be typed. 1 and 1.0 are one value."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))


def label_of(values: Mapping[str, Any]) -> str:
    """A point's folder is named by it, so it is the same whatever the order of the keys."""
    parts = [(key, value_text(value)) for key, value in sorted(values.items())]
    label = ",".join(f"{quote(key, '')}={quote(text, '')}" for key, text in parts)
    if len(label) <= _LONGEST_LABEL:
        return label
    return f"{label[: _LONGEST_LABEL - 13]}={hashlib.sha256(label.encode()).hexdigest()[:12]}"


def _swept_key(key: Node, values: Node) -> _SweptKey:
    owner, _, name = (part.strip() for part in key.text("a swept key").partition("."))
    if not (owner and name):
        key.refuse("a swept key", "game.OPTION or BOT.PARAM, such as game.noise")
    if values.is_list and not values.value:
        values.fail(f"{owner}.{name} has no values. List some, or remove it.")
    if values.is_mapping or values.is_empty:
        values.refuse(f"{owner}.{name}", "a list such as [0, 0.1], or a range such as 1..5")
    if isinstance(values.value, str) and re.search(r"\d,\d", values.value):
        values.refuse(
            f"{owner}.{name}", "a list in brackets, with a point in each decimal: [0, 0.1]"
        )
    items = listed(values, "a sweep's values")
    return _SweptKey(key, owner, name, [value for item in items for value in _spelt_out(item)])


def _spelt_out(item: Node) -> list[Node]:
    if not isinstance(item.value, str):
        return [item]
    dashed = None if item.quoted else _DASHED_RANGE.fullmatch(item.value.strip())
    ends = dashed.groups() if dashed else _RANGE.split(item.value)
    if len(ends) < 2 or None in map(to_number, ends):
        return [replace(item, value=item.value if item.quoted else item.value.strip())]
    first, last, *more = map(to_whole, ends)
    if first is None or last is None or more or not 0 <= last - first < MAX_POINTS:
        wanted = f"a rising range of up to {MAX_POINTS:,} whole numbers, or a list of its values"
        item.refuse("a swept range", wanted)
    return [replace(item, value=str(number), quoted=False) for number in range(first, last + 1)]


def _point(t: Tournament, keys: Sequence[_SweptKey], chosen: Sequence[Node]) -> Point:
    bots, values = {folded(entry.name): entry for entry in t.bots}, {}
    notices = list(t.notices)
    for key, node in zip(keys, chosen):
        if key.is_of_the_game:
            name = key.name if key.name in t.game.options else keyword(key.name)
            column, value = f"{_GAME}.{name}", t.game.options[name]
        elif entry := bots.get(folded(key.owner)):
            params = TypedValues(entry.params, typed_values({key.name: node}))
            bots[folded(key.owner)] = replace(entry, params=params, is_swept=True)
            notices += changed_params(entry.name, {key.name: node})
            column, value = f"{entry.name}.{key.name}", params[key.name]
        else:
            hint = suggestion(key.owner, [_GAME, *(entry.name for entry in t.bots)])
            key.node.fail(f'no bot named "{key.owner}" plays in this tournament. {hint}')
        if column in values:
            key.node.fail(f'"{column}" is swept twice. Keep one.')
        values[column] = value
    return Point(values, replace(t, bots=tuple(bots.values()), notices=tuple(notices)))


def _games_of(t: Tournament) -> int:
    return t.format.count_tables(roles_of(t.bots, t.sides)) * t.games
