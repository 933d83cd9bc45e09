"""Plays a random card of its hand, whatever the phase."""

from arena import Bot, WarView


class Dummie(Bot):
    compiled = True

    def act(self, view: WarView) -> int:
        return self.rng.choice(view.hand)
