"""What `picture()` gives, read into parts that the page and the terminal can draw.

docs/pictures.md has the format.
"""

import inspect
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple

from arena.errors import suggestion
from arena.games.blame import Problem, shown

COLOURS = ("red", "yellow", "blue", "green", "black", "white", "orange", "purple", "grey")
SHAPES = ("disc", "square")
MOST_CELLS = 20_000
"""In one grid, and the same for a row of cards."""

_KINDS = ("text", "grid", "cards", "dice")
_OTHER_KEYS = {"label", "seat"}
_GRID_KEYS = {"pieces", "rows", "columns"}
_EMPTY = ("", " ", ".", "None")
_SIMPLE_CARDS = frozenset({int, str, type(None)})


class Part(NamedTuple):
    kind: str
    """One of `_KINDS`; or `fields`, which has the names and values of a view without a picture."""
    content: Any
    """Text, or tuples. A grid's cells are text, and a card is None if it lies face down."""
    seat: int | None = None
    label: str = ""
    pieces: tuple[tuple[str, str, str], ...] = ()
    """Each as a cell, a colour and a shape."""
    rows: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    marked: tuple[int, ...] = ()
    """The cards or the cells, counted row by row, that the last move brought."""

    @property
    def size(self) -> int:
        """Roughly, in cells."""
        if self.kind == "text":
            return len(self.content) // 4
        if self.kind == "fields":
            return sum(len(text) for _, text in self.content)
        return sum(map(len, self.content)) if self.kind == "grid" else len(self.content)


class NotAPicture(Problem):
    """It is so unlike one that the game may use the name `picture` for something else."""


def picture_of(owner: object, seats: int) -> list[Part] | None:
    """Of a state or a view. None if it has no such method. Raises `Problem`."""
    draw = getattr(owner, "picture", None)
    if not inspect.ismethod(draw):
        return None
    code = getattr(draw.__func__, "__code__", None)
    if code and code.co_argcount - len(draw.__func__.__defaults__ or ()) > 1:
        raise NotAPicture(owner, "picture", "picture() must take no arguments but self.")
    given = draw()
    parts = given if isinstance(given, list | tuple) else [given]
    if not all(isinstance(part, str | dict) for part in parts):
        wanted = 'a list of texts and dicts, as in ["To move: X", {"grid": ["X.", ".O"]}]'
        raise NotAPicture(owner, "picture", f"picture() must give {wanted}, not {shown(given)}.")
    try:
        return [
            Part("text", part) if isinstance(part, str) else _part(part, seats) for part in parts
        ]
    except ValueError as error:
        raise Problem(owner, "picture", f"in picture(), {error}") from None


def _part(given: Mapping[str, Any], seats: int) -> Part:
    kind = next((kind for kind in _KINDS if kind in given), None)
    if kind is None:
        raise ValueError(f"{shown(given)} needs one of the keys {', '.join(_KINDS)}.")
    content, seat, label = given[kind], given.get("seat"), str(given.get("label", ""))
    allowed = _OTHER_KEYS | _GRID_KEYS if kind == "grid" else _OTHER_KEYS
    for key in given:
        if key not in allowed and key != kind:
            raise ValueError(f'"{kind}" has no key {shown(key)}. {suggestion(str(key), allowed)}')
    if seat is not None and not (isinstance(seat, int) and 0 <= seat < seats):
        raise ValueError(f'"seat" must be from 0 to {seats - 1}, not {shown(seat)}.')
    if kind == "text":
        return Part(kind, str(content), seat, label)
    items = _items(content, kind)
    if kind == "grid":
        return _grid(items, given)._replace(seat=seat, label=label)
    if kind == "dice" or not _SIMPLE_CARDS.issuperset(map(type, items)):
        items = tuple(map(_card if kind == "cards" else _die, items))
    return Part(kind, items, seat, label)


def _items(given: Any, key: str) -> tuple[Any, ...]:
    if type(given) not in (tuple, list, str):
        if isinstance(given, Mapping) or not hasattr(given, "__iter__"):
            raise ValueError(f'"{key}" takes a list, not {shown(given)}.')
        given = sorted(given, key=str) if isinstance(given, set | frozenset) else given
    elif type(given) is str and key == "grid":
        given = given.splitlines()
    if len(items := tuple(given)) > MOST_CELLS:
        raise ValueError(f'"{key}" has {len(items):,} items, and the limit is {MOST_CELLS:,}.')
    return items


def _card(card: Any) -> Any:
    if type(card) in (tuple, list):
        return tuple([None if part is None else str(part) for part in card])
    return None if card is None else str(card)


def _die(face: Any) -> int | None:
    if face is not None and not isinstance(face, Integral):
        raise ValueError(f"a die is a whole number, or None if it is hidden, not {shown(face)}.")
    return None if face is None else int(face)


def _grid(rows: Sequence[Any], given: Mapping[str, Any]) -> Part:
    if not isinstance(styles := given.get("pieces", {}), Mapping):
        raise ValueError(f'"pieces" takes a dict, as in {{"X": "red disc"}}, not {shown(styles)}.')
    pieces = tuple([(str(cell), *_style(style)) for cell, style in styles.items()])
    empty = dict.fromkeys([*_EMPTY, "0"] if pieces else _EMPTY, "")
    for cell, _, _ in pieces:
        empty.pop(cell, None)
    texts = [tuple(map(str, _items(row, "a row of the grid"))) for row in rows]
    width = max(map(len, texts), default=0)
    if width * len(texts) > MOST_CELLS:
        raise ValueError(f"the grid has over {MOST_CELLS:,} cells, which is the limit.")
    cells = tuple([(*map(empty.get, row, row), *[""] * (width - len(row))) for row in texts])
    axes = []
    for key, count in (("rows", len(cells)), ("columns", width)):
        axes.append(labels := tuple(map(str, _items(given.get(key, ()), key))))
        if labels and len(labels) != count:
            raise ValueError(f'the grid has {count} {key}, but "{key}" names {len(labels)}.')
    return Part("grid", cells, pieces=pieces, rows=axes[0], columns=axes[1])


def _style(style: object) -> tuple[str, str]:
    colour, _, shape = str(style).lower().replace("gray", "grey").strip().partition(" ")
    shape = shape.strip() or SHAPES[0]
    for word, known, noun in ((colour, COLOURS, "colour"), (shape, SHAPES, "shape")):
        if word not in known:
            raise ValueError(f'there is no {noun} "{word}". {suggestion(word, known)}')
    return colour, shape


def with_last_move(parts: Sequence[Part], before: Iterable[Part]) -> list[Part]:
    """Each part marked with what is new in it, since the picture `before`."""
    earlier: dict[tuple[str, int | None, str], list[Any]] = {}
    for part in before:
        earlier.setdefault((part.kind, part.seat, part.label), []).append(part.content)
    marked = []
    for part in parts:
        twins = earlier.get((part.kind, part.seat, part.label))
        if twins and (old := twins.pop(0)) != part.content and part.kind in ("grid", "cards"):
            find = _new_cells if part.kind == "grid" else _new_cards
            part = part._replace(marked=tuple(find(part.content, old)))
        marked.append(part)
    return marked


def _new_cells(grid: Sequence[Sequence[str]], old: Sequence[Sequence[str]]) -> list[int]:
    """Those that were empty, if there are any: a disc is the move, and not what it flips."""
    if list(map(len, grid)) != list(map(len, old)):
        return []
    changed = [
        (number * len(row) + column, was)
        for number, (row, old_row) in enumerate(zip(grid, old))
        if row != old_row
        for column, (cell, was) in enumerate(zip(row, old_row))
        if cell and cell != was
    ]
    return [index for index, was in changed if not was] or [index for index, _ in changed]


def _new_cards(cards: Sequence[Any], old: Sequence[Any]) -> list[int]:
    in_place = {index for index, (card, was) in enumerate(zip(cards, old)) if card == was}
    left, new = Counter(was for index, was in enumerate(old) if index not in in_place), []
    for index, card in enumerate(cards):
        if index in in_place:
            continue
        if left.get(card):
            left[card] -= 1
        elif card is not None:
            new.append(index)
    return new
