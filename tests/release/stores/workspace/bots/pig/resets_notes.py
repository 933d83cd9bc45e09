from arena import Bot

seen = []


class ResetsNotes(Bot):
    """Keeps one game's notes in a global, which other games played at once also change."""

    def __init__(self):
        seen.clear()

    def act(self, view):
        seen.append(view.total)
        return view.legal_actions[sum(seen) % len(view.legal_actions)]
