"""The words and numbers of the rules, which the state, the view and the search share."""

from typing import NamedTuple

HAND = 6
MOST_ATTACKS = 6

TAKE, PASS, TRANSFER = "take", "pass", "transfer"
PHASES = ("deal", "lead", "defend", "transfer", "throw_in", "pile_on", "settle", "over")


class Options(NamedTuple):
    deck: int
    transfer: bool
    max_bouts: int
