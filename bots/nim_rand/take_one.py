"""Always takes one stick."""

from arena import Bot, View


class TakeOne(Bot):
    def act(self, view: View) -> int:
        return 1
