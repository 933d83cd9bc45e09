from arena import Bot


class Mixed(Bot):
    """Plays its first action with the chance `bias`, and otherwise any."""

    tunable = {"bias": (0.0, 1.0)}

    def __init__(self, bias=0.25):
        self.bias = bias

    def act(self, view):
        if self.rng.random() < self.bias:
            return view.legal_actions[0]
        return self.rng.choice(view.legal_actions)
