"""Banks after every roll."""

from arena import Bot, View


class Timid(Bot):
    def act(self, view: View) -> str:
        return "hold" if "hold" in view.legal_actions else "roll"
