import random

from arena import Bot


class Draws(Bot):
    """Uses the global generator. Interleaving gives it other numbers, but no worse ones."""

    def act(self, view):
        return random.choice(view.legal_actions)
