from arena import Bot


class Cheats(Bot):
    def act(self, view):
        return 14 if view.round == 3 and self.rng.random() < 0.4 else view.hand[-1]
