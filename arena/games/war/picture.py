"""WAR's picture."""

from collections.abc import Sequence
from typing import Any

Piles = Sequence[Sequence[int]]


def war_picture(title: str, pot: Sequence[int], hands: Piles, wins: Piles) -> list[Any]:
    parts: list[Any] = [title, {"cards": pot, "label": "pot"}]
    for seat, (hand, won) in enumerate(zip(hands, wins)):
        if hand or won:
            parts.append({"cards": hand, "label": "hand", "seat": seat})
            parts.append({"cards": won, "label": "wins", "seat": seat})
    return parts


def war_title(number: int, at_war: Sequence[int]) -> str:
    seats = ", ".join(map(str, sorted(at_war)))
    return f"Round {number}: war between seats {seats}" if at_war else f"Round {number}"
