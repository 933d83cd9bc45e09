"""Wins at once if it can, and otherwise plays any column that does not lose at once."""

from arena import Bot, State, View


def after(state: State, column: int) -> State:
    state = state.copy()
    state.apply(column)
    return state


def wins(state: State, seat: int, column: int) -> bool:
    outcome = after(state, column).outcome()
    return outcome is not None and outcome.winner == seat


class Easy(Bot):
    def act(self, view: View) -> int:
        state, rival = view.sample(self.rng), 1 - view.seat
        safe: list[int] = []
        for column in view.legal_actions:
            if wins(state, view.seat, column):
                return int(column)
            then = after(state, column)
            if not any(wins(then, rival, reply) for reply in then.legal_actions(rival)):
                safe.append(column)
        return self.rng.choice(safe or view.legal_actions)
