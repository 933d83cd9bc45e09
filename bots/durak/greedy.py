"""Plays its cheapest legal card, and takes only when it must.

While the stock lasts it keeps its trumps rather than throw them in.
"""

from arena import Bot, DurakView


class Greedy(Bot):
    def act(self, view: DurakView) -> str:
        cards = view.playable
        if not cards:
            return "take" if view.phase == "defend" else "pass"
        if view.phase in ("throw_in", "pile_on") and view.stock and cards[0].suit == view.trumps:
            return "pass"
        return cards[0]
