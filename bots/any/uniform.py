"""Plays each legal action with equal probability. The baseline that every bot should beat."""

from arena import Action, Bot, View


class Uniform(Bot):
    def act(self, view: View) -> Action:
        action: Action = self.rng.choice(view.legal_actions)
        return action

    def policy(self, view: View) -> dict[Action, float]:
        """The probabilities behind `act`, which let `arena exploit` be exact."""
        return dict.fromkeys(view.legal_actions, 1 / len(view.legal_actions))
