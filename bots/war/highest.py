"""Plays its highest card, and discards its lowest."""

from arena import Bot, WarView


class Highest(Bot):
    compiled = True

    def act(self, view: WarView) -> int:
        return view.hand[0] if view.phase == "discard" else view.hand[-1]
