from arena import Bot


class Crashes(Bot):
    def act(self, view):
        if view.round == 2 and self.rng.random() < 0.6:
            raise ValueError("no idea what to play")
        return view.hand[0]
