"""Plays the solver's strategy, which no opponent can beat in the long run.

It gives nothing away, but it does not go out of its way to punish a weak bot.
"""

from functools import cache

from arena import Action, Bot, Game, View, solve

solved = cache(solve)


class Optimal(Bot):
    @classmethod
    def prepare(cls, game: Game) -> None:
        # Solving here puts it under the load limit, and not on the first move's clock.
        solved(game)

    def act(self, view: View) -> Action:
        policy = self.policy(view)
        return self.rng.choices(list(policy), list(policy.values()))[0]

    def policy(self, view: View) -> dict[Action, float]:
        return {action: float(p) for action, p in solved(self.game).policy(view).items()}
