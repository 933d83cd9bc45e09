"""Durak's picture."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from arena.games.durak.view import DurakView


def durak_picture(view: DurakView, hands: Sequence[Sequence[str | None]]) -> list[Any]:
    """What is public comes from any seat's `view`."""
    if view.phase == "deal":
        return ["The cards are being dealt"]
    stock = [*[None] * (view.stock - 1), view.shown] if view.stock else []
    suit = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}[view.trumps]
    parts: list[Any] = [
        f"Bout {view.bout}: {suit} are trumps",
        {"cards": stock, "label": "stock"},
        {"cards": [None] * len(view.discards), "label": "discards"},
        {"cards": [pair if pair[1] else pair[0] for pair in view.table], "label": "table"},
    ]
    doing = {} if view.phase == "over" else {view.attacker: "attacks", view.defender: "defends"}
    for seat, hand in enumerate(hands):
        if note := "out" if view.out_in[seat] else doing.get(seat):
            parts.append({"text": note, "seat": seat})
        parts.append({"cards": hand, "label": "hand", "seat": seat})
    return parts
