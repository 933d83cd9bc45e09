from arena import Bot


class RunsOut(Bot):
    """Runs out of memory in some games, and crashes in some others."""

    def __init__(self):
        self.luck = self.rng.random()

    def act(self, view):
        if self.luck < 0.25:
            bytearray(2 << 30)
        return 1 // (self.luck < 0.75)
