"""The picture of a position: the game's own, or else one made from its text and its views."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from typing import Any

from arena.games.blame import GAME_ERRORS, described, game_file_error
from arena.games.interface import Game, State, View
from arena.games.pictures import Part, picture_of
from arena.text import clip

LONGEST_TEXT = 4000
_PLAIN = (int, float, str, tuple, list, set, frozenset, dict, type(None))


class Display:
    def __init__(self, game: Game, seats: int) -> None:
        self.game = game
        self.seats = seats
        self.problems: dict[type, str] = {}
        """For each class whose picture has failed, why. It is not asked again."""

    def whole(self, state: State) -> list[Part]:
        """The position with nothing hidden."""
        if (parts := self._own(state)) is not None:
            return parts
        if not self.game.hidden and (parts := self._own(state.view(0))) is not None:
            return parts
        own = _own_text(state) or _attributes(state)
        if own and not self.game.hidden:
            return own
        return own + [_fields(state.view(seat), seat) for seat in range(self.seats)]

    def seen(self, state: State, seat: int) -> list[Part]:
        """The position as far as one seat knows it."""
        if (parts := self._own(view := state.view(seat))) is not None:
            return parts
        if self.game.hidden:
            return [_fields(view, seat)]
        return self._own(state) or [*_own_text(state), _fields(view, seat)]

    def _own(self, owner: State | View) -> list[Part] | None:
        if type(owner) in self.problems:
            return None
        try:
            return picture_of(owner, self.seats)
        except GAME_ERRORS as error:
            why = str(game_file_error(error) or described(error)).rstrip(".")
            self.problems[type(owner)] = f"The game's picture is not drawn. {why}."
            return None


def _own_text(state: State) -> list[Part]:
    """Nothing for a state that has only the text that Python, or `dataclass`, gives it."""
    kind: Any = type(state)
    has_repr = kind.__repr__ is not object.__repr__ and not is_dataclass(kind)
    if kind.__str__ is object.__str__ and not has_repr:
        return []
    return [Part("text", clip(str(state), LONGEST_TEXT))]


def _attributes(state: State) -> list[Part]:
    held = getattr(state, "__dict__", {}).items()
    plain = {name: value for name, value in held if isinstance(value, _PLAIN)}
    return [_table(plain, None)] if plain else []


def _fields(view: View, seat: int) -> Part:
    fields = view._fields()
    return _table({k: fields[k] for k in fields if k not in ("seat", "legal_actions")}, seat)


def _table(values: Mapping[str, object], seat: int | None) -> Part:
    rows = [
        (name.replace("_", " "), clip(_plainly(value), LONGEST_TEXT))
        for name, value in values.items()
        if not name.startswith("_")
    ]
    return Part("fields", tuple(rows), seat)


def _plainly(value: object, nested: bool = False) -> str:
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, tuple | list):
        parts = [_plainly(part, True) for part in value]
        if not nested and _is_a_board(value):
            return "\n".join(part.strip("()").replace(",", "") for part in parts)
        return f"({', '.join(parts)})" if nested else ", ".join(parts) or "-"
    return "-" if value is None else str(value)


def _is_a_board(rows: Any) -> bool:
    """Whether it is three rows or more, all of one length."""
    lengths = {len(row) if isinstance(row, str | tuple | list) else 0 for row in rows}
    return len(rows) > 2 and len(lengths) == 1 and min(lengths) > 2
