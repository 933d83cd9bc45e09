"""How each game is shown: as data for the report's viewer, and as text for a terminal."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from arena.games.catalog import spec_of
from arena.games.interface import Game, State, View
from arena.replays.steps import Step
from arena.text import clip, printable

_LONGEST_TEXT = 4000
_RANK_LETTERS = bytes.maketrans(bytes([0, *range(2, 14)]), b" 23456789TJQK")


class Display:
    """For any game. It knows only the interface, so in a game with secrets no move is public."""

    kind = "text"
    shows_chance = True

    def __init__(self, game: Game, seats: int) -> None:
        self.game = game
        self.seats = seats

    def is_public(self, state: State, step: Step) -> bool:
        """Whether every seat learns the step's actions once they are made."""
        return not self.game.hidden

    def verb(self, state: State, step: Step) -> str:
        return "plays"

    def frame(self, state: State) -> dict[str, Any]:
        views = [_described(state.view(seat)) for seat in range(self.seats)]
        return {
            "text": printable(clip(_own_text(state), _LONGEST_TEXT), lines=True),
            "views": views,
        }

    def whole(self, state: State) -> str:
        """The position with nothing hidden."""
        views = (f"seat {s}: {', '.join(self._lines(state.view(s)))}" for s in range(self.seats))
        return _own_text(state) or "\n".join(views)

    def seen(self, state: State, seat: int) -> str:
        """The position as far as one seat knows it."""
        open_text = "" if self.game.hidden else _own_text(state)
        return open_text or "\n".join(self._lines(state.view(seat)))

    def _lines(self, view: Any) -> Iterator[str]:
        for name, text in _described(view).items():
            if name != "legal_actions":
                yield f"{name}:\n{text}" if "\n" in text else f"{name}: {text}"


class WarDisplay(Display):
    kind = "war"

    def is_public(self, state: State, step: Step) -> bool:
        return self.verb(state, step) != "discards"

    def verb(self, state: Any, step: Step) -> str:
        return {"play": "plays", "discard": "discards", "war": "fights with"}[state.view(0).phase]

    def frame(self, state: Any) -> dict[str, Any]:
        # A view for each seat would repeat every pile, so the viewer gets the public piles once.
        view = state.view(0)
        frame = {"round": view.round, "piles": _letters(*view.hands, *view.wins, view.pot)}
        if view.phase != "play":
            hands = {seat: state.view(seat).hand for seat in (0, *view.rivals)}
            pot = Counter(view.pot)
            for seat, hand in hands.items():
                pot += Counter(view.hands[seat]) - Counter(hand)
            frame["own"] = {seat: _letters(hand) for seat, hand in hands.items()}
            frame["pot"] = _letters(pot.elements())
        return frame

    def whole(self, state: Any) -> str:
        return f"round {state.view(0).round}\n{state}" if state.movers() else str(state)

    def _lines(self, view: Any) -> Iterator[str]:
        if view.legal_actions:
            rivals = "" if view.phase == "play" else f", at war with seat {_spaced(view.rivals)}"
            yield f"round {view.round}, {view.phase}{rivals}"
        for seat, (hand, wins) in enumerate(zip(view.hands, view.wins)):
            if seat != view.seat and (hand or wins):
                yield f"seat {seat}: hand {_spaced(hand)} | wins {_spaced(wins)}"
        yield f"pot: {_spaced(view.pot)}"
        yield f"own hand: {_spaced(view.hand)} | wins {_spaced(view.wins[view.seat])}"


class DurakDisplay(Display):
    kind = "durak"
    shows_chance = False

    def is_public(self, state: State, step: Step) -> bool:
        return bool(step.movers)

    def verb(self, state: Any, step: Step) -> str:
        if step.actions[0].islower():
            return "says"
        verbs = {"lead": "leads", "defend": "defends with", "transfer": "transfers with"}
        return verbs.get(state.phase, "throws in")

    def frame(self, state: Any) -> dict[str, Any]:
        from arena.games.durak.cards import cards_of

        view = state.view(state.turn)
        public = "bout phase trumps shown table known attacker defender out_in legal_actions"
        frame = {name: getattr(view, name) for name in public.split()}
        hands = list(map(cards_of, state.hands))
        return frame | {"hands": hands, "stock": state.stock, "discards": len(view.discards)}

    def _lines(self, view: Any) -> Iterator[str]:
        stock = f"{view.stock}, ending with {view.shown}" if view.stock else "empty"
        yield f"bout {view.bout}, {view.phase}; trumps {view.trumps}; stock {stock}"
        yield f"seat {view.attacker} attacks seat {view.defender}"
        for seat, (size, known) in enumerate(zip(view.hand_sizes, view.known)):
            if seat != view.seat:
                yield f"seat {seat}: {_spaced([*known, *'?' * (size - len(known))])}"
        yield f"discards: {_spaced(view.discards)}"
        yield f"table: {_spaced('/'.join(filter(None, pair)) for pair in view.table)}"
        yield f"own hand: {_spaced(view.hand)}"


def display_for(game: Game, seats: int) -> Display:
    drawn: dict[str, type[Display]] = {"war": WarDisplay, "durak": DurakDisplay}
    return drawn.get(spec_of(game).source, Display)(game, seats)


def _letters(*piles: Iterable[int]) -> str:
    return b"\0".join(map(bytes, piles)).translate(_RANK_LETTERS).decode()


def _spaced(items: Iterable[object]) -> str:
    return " ".join(map(str, items)) or "-"


def _own_text(state: State) -> str:
    """Empty for a state that has only Python's `<Board object at 0x...>`."""
    kind: Any = type(state)
    return "" if kind.__str__ is object.__str__ and kind.__repr__ is object.__repr__ else str(state)


def _described(view: View) -> dict[str, str]:
    return {
        name: printable(clip(_plainly(value), _LONGEST_TEXT), lines=True)
        for name, value in view._fields().items()
        if name != "seat"
    }


def _plainly(value: object, nested: bool = False) -> str:
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, tuple | list):
        parts = ", ".join([_plainly(part, True) for part in value])
        return f"({parts})" if nested else parts or "-"
    return "-" if value is None else str(value)
