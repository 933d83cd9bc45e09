"""Never bluffs, and believes that nobody else does: it folds whenever it may."""

from arena import Bot, View


class Honest(Bot):
    def act(self, view: View) -> str:
        return "fold" if "fold" in view.legal_actions else "hold"
