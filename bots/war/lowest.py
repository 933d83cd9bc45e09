"""Always plays its lowest card."""

from arena import Bot, WarView


class Lowest(Bot):
    compiled = True

    def act(self, view: WarView) -> int:
        return view.hand[0]
