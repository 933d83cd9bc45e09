"""Durak's endgame search: what it solves, what its cache saves, and whether its proofs hold.

python -m benchmarks.durak_endgame
"""

import argparse
import time
from collections.abc import Hashable, Iterator
from random import Random
from typing import Any

import arena
from arena.games.durak.endgame import EndgameSearch, Verdict
from arena.games.durak.endgame_rules import EndgameRules, position_of


class OrderedRules(EndgameRules):
    """Positions that also hold the order in which the table's cards were played."""

    def moves(self, position: Any) -> Iterator[Any]:
        for action, result in super().moves(position[:7]):
            if isinstance(result, int) or result[0] == "lead":
                yield action, result
            else:
                yield action, (*result, *position[7:], action)

    def key(self, position: Any) -> Hashable:
        return super().key(position[:7]), position[7:]


class Forgetful(dict[Hashable, Any]):
    def __setitem__(self, key: Hashable, value: Any) -> None:
        pass


def first_endgame_view(game: arena.Game, seat: int, rng: Random) -> arena.DurakView | None:
    """Play hand_value against greedy, and check that a win once proved is won."""
    bots = [arena.load_bot("hand_value" if s == seat else "greedy", game) for s in range(2)]
    state, first, proved = game.start(2), None, False
    while chances := state.chances():
        state.apply(rng.choice(chances)[0])
    while movers := state.movers():
        view: Any = state.view(movers[0])
        action = bots[view.seat].act(view)
        # With no nodes to spend, this only reads what the bot has proved.
        if view.seat == seat and (verdict := view.solve(0, vars(bots[seat])["proofs"])):
            first, proved = first or view, proved or verdict.value == 1
        state.apply(action)
    outcome = state.outcome()
    if proved and outcome and outcome.winner != seat:
        raise SystemExit(f"hand_value did not win a proved win, from {first}")
    return first


def solve(
    view: arena.DurakView, nodes: int, rules: type[EndgameRules], cache: bool = True
) -> Verdict:
    search = EndgameSearch(rules(view.trumps, view._options.transfer))
    if not cache:
        search.cache = Forgetful()
    return search.best(position_of(view), [*view.playable, *view.legal_actions], nodes)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure Durak's endgame search.")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--nodes", type=int, default=50_000)
    parser.add_argument("--transfer", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    game, rng = arena.load_game("durak", transfer=args.transfer), Random(args.seed)
    views = [view for n in range(args.games) if (view := first_endgame_view(game, n % 2, rng))]
    print(f"{len(views)} endgames; hand_value won every one that it proved won")
    verdicts, speeds = {}, {}
    for name, rules, cache in [
        ("canonical positions", EndgameRules, True),
        ("order of play", OrderedRules, True),
        ("no cache", EndgameRules, False),
    ]:
        start = time.process_time()
        verdicts[name] = found = [solve(view, args.nodes, rules, cache) for view in views]
        speeds[name] = sum(verdict.nodes for verdict in found) / (time.process_time() - start)
    for name, found in verdicts.items():
        both = [
            (verdict.nodes, canonical.nodes)
            for verdict, canonical in zip(found, verdicts["canonical positions"])
            if verdict.value is not None and canonical.value is not None
        ]
        solved = sum(verdict.value is not None for verdict in found) / len(found)
        nodes, canonical_nodes = map(sum, zip(*both))
        print(
            f"{name}: solves {solved:.1%} at the first move, at {speeds[name]:,.0f} nodes a second,"
            f" in {nodes:,} nodes where canonical positions need {canonical_nodes:,}"
        )


if __name__ == "__main__":
    main()
