from arena import Bot

SEEN = []


class GlobalNotes(Bot):
    """Its moves depend on the other games that its process has played."""

    def act(self, view):
        SEEN.append(view.sticks)
        return view.legal_actions[sum(SEEN) % len(view.legal_actions)]
