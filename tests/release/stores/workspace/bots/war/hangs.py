from arena import Bot


class Hangs(Bot):
    """Passes the trial, whose other seat plays at random, but hangs against `last`."""

    def act(self, view):
        while view.round == 4 and view.hands[view.rivals[0]] == tuple(range(2, 11)):
            pass
        return view.hand[0]
