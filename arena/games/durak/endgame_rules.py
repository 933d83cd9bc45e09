"""The rules of a two-seat endgame on plain tuples, which a search can make and hash quickly.

The *searcher* is the seat that is asking. It never forfeits a successful defence, but its
opponent may. An attacker with nothing to add is not asked.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, TypeAlias

from arena.games.durak.cards import BEATERS, SUIT_MASKS, mask_of, same_ranks
from arena.games.durak.rules import MOST_ATTACKS, PASS, PHASES, TAKE, TRANSFER

if TYPE_CHECKING:
    from arena.games.durak.view import DurakView

Position: TypeAlias = tuple[str, bool, int, int, int, tuple[int, ...], int]
"""The phase; whether the searcher attacks; the attacker's hand, the defender's and the table;
the open cards; and the room left for attack cards. The table is a set, so the same cards played
in another order give the same position."""
Result: TypeAlias = Position | int
"""A position, or the searcher's score if the game is over."""

_PHASE_CODES = {phase: index << 4 for index, phase in enumerate(PHASES)}


def position_of(view: DurakView) -> Position:
    own = mask_of(view.hand)
    other = mask_of(view.unseen + view.known[view.attacker if view.defending else view.defender])
    hands = (other, own) if view.defending else (own, other)
    open_cards = tuple([attack._bit for attack, defence in view.table if defence is None])
    table, room = mask_of(view.table_cards), view.limit - len(view.table)
    return view.phase, not view.defending, *hands, table, open_cards, room


class EndgameRules:
    def __init__(self, trumps: str, transfer: bool) -> None:
        self.trumps, self.transfer, self.beaters = SUIT_MASKS[trumps], transfer, BEATERS[trumps]

    def moves(self, position: Position) -> Iterator[tuple[int | str, Result]]:
        """Each action, a card as its bit, with what it leads to. The likeliest come first."""
        phase, attacks, attacker, defender, table, open_cards, room = position
        if phase == "defend":
            rest = open_cards[1:]
            for card in self._cheapest_first(defender & self.beaters[open_cards[0]]):
                if rest:
                    yield (
                        card,
                        (phase, attacks, attacker, defender ^ card, table | card, rest, room),
                    )
                elif room and attacker & same_ranks(table | card):
                    yield (
                        card,
                        ("throw_in", attacks, attacker, defender ^ card, table | card, (), room),
                    )
                else:
                    yield card, _beaten(attacks, attacker, defender ^ card, table | card)
            if (
                self.transfer
                and table == sum(open_cards)
                and defender & same_ranks(table)
                and attacker.bit_count() > len(open_cards)
            ):
                yield TRANSFER, ("transfer", attacks, attacker, defender, table, open_cards, 0)
            yield TAKE, _taken(attacks, attacker, defender, table, room)
        elif phase == "pile_on":
            for card in self._cheapest_first(attacker & same_ranks(table)):
                yield card, _taken(attacks, attacker ^ card, defender, table | card, room - 1)
            yield PASS, _lead(attacks, attacker, defender | table)
        elif phase == "settle":
            yield PASS, _lead(not attacks, defender, attacker)
            if attacks:
                yield TAKE, _lead(attacks, attacker, defender | table)
        else:
            if phase == "transfer":
                attacks, attacker, defender = not attacks, defender, attacker
                room = min(MOST_ATTACKS, defender.bit_count()) - len(open_cards)
            for card in self._cheapest_first(attacker & same_ranks(table) if table else attacker):
                more = (*open_cards, card)
                yield (
                    card,
                    ("defend", attacks, attacker ^ card, defender, table | card, more, room - 1),
                )
            if phase == "throw_in":
                yield PASS, _beaten(attacks, attacker, defender, table)

    def key(self, position: Position) -> Hashable:
        """The position in one int. A bot's process holds the caches of many games at once."""
        phase, attacks, attacker, defender, table, open_cards, room = position
        rest = 0
        for card in open_cards:
            rest = rest << 6 | card.bit_length()
        rest = rest << 7 | _PHASE_CODES[phase] | room << 1 | attacks
        return ((rest << 52 | table) << 52 | attacker) << 52 | defender

    def _cheapest_first(self, mask: int) -> list[int]:
        cards = []
        for part in (mask & ~self.trumps, mask & self.trumps):
            while part:
                cards.append(card := part & -part)
                part ^= card
        return cards


def _lead(attacks: bool, attacker: int, defender: int) -> Result:
    if attacker and defender:
        return "lead", attacks, attacker, defender, 0, (), min(MOST_ATTACKS, defender.bit_count())
    score = bool(defender) - bool(attacker)
    return score if attacks else -score


def _beaten(attacks: bool, attacker: int, defender: int, table: int) -> Result:
    if attacks:
        return "settle", attacks, attacker, defender, table, (), 0
    return _lead(True, defender, attacker)


def _taken(attacks: bool, attacker: int, defender: int, table: int, room: int) -> Result:
    if room and attacker & same_ranks(table):
        return "pile_on", attacks, attacker, defender, table, (), room
    return _lead(attacks, attacker, defender | table)
