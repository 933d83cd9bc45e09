"""A picture as text, for a terminal. What the last move brought stands in square brackets."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from rich.cells import cell_len

from arena.games.pictures import Part
from arena.text import clip, printable

_LONGEST_FACE = 24
_MOST_SPREAD, _MOST_FACE_DOWN = 10, 3
"""In a longer row, equal neighbours are drawn once, with their number. So are more face down."""


class Stack(NamedTuple):
    faces: list[str | None]
    """Cards that lie on each other, the top one last. None is face down."""
    copies: int
    marked: bool


def face(value: Any) -> str:
    return printable(clip(str(value), _LONGEST_FACE))


def stacks(part: Part) -> Iterator[Stack]:
    marked, is_long = set(part.marked), len(part.content) > _MOST_SPREAD
    cards = [(card, index in marked) for index, card in enumerate(part.content)]
    for (card, is_new), equal in groupby(cards):
        faces = [c if c is None else face(c) for c in (card if type(card) is tuple else [card])]
        count = len(list(equal))
        together = is_long or (card is None and count > _MOST_FACE_DOWN)
        yield from [Stack(faces, count, is_new)] if together else [Stack(faces, 1, is_new)] * count


def as_text(parts: Sequence[Part]) -> str:
    lines: list[str] = []
    by_seat: dict[int, list[str]] = defaultdict(list)
    for part in parts:
        if text := _text_of(part):
            (lines if part.seat is None else by_seat[part.seat]).append(text)
    for seat, texts in sorted(by_seat.items()):
        joint = "\n" if any("\n" in text for text in texts) else " "
        between = joint if joint == "\n" else " | "
        lines.append(f"seat {seat}:{joint}{between.join(texts)}")
    return "\n".join(lines)


def _text_of(part: Part) -> str:
    if part.kind == "grid":
        text = "\n".join(_grid_lines(part))
    elif part.kind == "cards":
        text = " ".join(map(_stack_text, stacks(part))) or "-"
    elif part.kind == "dice":
        text = " ".join("?" if die is None else str(die) for die in part.content) or "-"
    elif part.kind == "fields":
        text = "\n".join(_labelled(name, value) for name, value in part.content)
    else:
        text = part.content
    if part.label and part.seat is not None and "\n" not in text:
        text = f"{printable(part.label)} {text}"
    elif part.label:
        text = _labelled(printable(part.label), text)
    return printable(text, lines=True)


def _labelled(label: str, text: str) -> str:
    return f"{label}:\n{text}" if "\n" in text else f"{label}: {text}"


def _stack_text(stack: Stack) -> str:
    text = "/".join("?" if each is None else each for each in stack.faces)
    text += f"×{stack.copies}" if stack.copies > 1 else ""
    return f"[{text}]" if stack.marked else text


def _grid_lines(part: Part) -> Iterator[str]:
    rows = [[face(cell) or "." for cell in row] for row in part.content]
    names, heads = list(map(face, part.rows)), list(map(face, part.columns))
    width = max((cell_len(cell) for row in (*rows, heads) for cell in row), default=0)
    margin = max(map(cell_len, names), default=0)

    def line(name: str, cells: list[str], first: int) -> str:
        padded = [" " * (width - cell_len(cell)) + cell for cell in cells]
        drawn = [f"[{c}]" if i in part.marked else f" {c} " for i, c in enumerate(padded, first)]
        return (" " * (margin - cell_len(name)) + name + "".join(drawn)).rstrip()

    if heads:
        yield line("", heads, -len(heads))
    for number, row in enumerate(rows):
        yield line(names[number] if names else "", row, number * len(row))
