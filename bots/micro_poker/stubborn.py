"""Never folds."""

from arena import Bot, View


class Stubborn(Bot):
    def act(self, view: View) -> str:
        return "hold" if view.seat == 0 else "see"
