"""The Durak bots head to head, isolated and under the default limits.

python -m benchmarks.durak_strength
"""

import argparse
import contextlib
import tempfile
from typing import Any

from scipy.stats import binomtest

import arena

MATCHES = (
    "greedy:uniform",
    "hand_value:uniform",
    "hand_value:greedy",
    "self_taught:greedy",
    "self_taught:hand_value",
)


def measure(match: str, args: argparse.Namespace) -> str:
    bot, opponent = match.split(":")
    tournament: dict[str, Any] = {
        "name": f"{bot}_{opponent}",
        "game": {"name": "durak", "deck": args.deck, "transfer": args.transfer},
        "format": "lineup",
        "lineup": {bot: 1, opponent: args.seats - 1},
        "games": args.games,
        "seed": args.seed,
    }
    results = arena.run(tournament, workers=args.workers)
    row = results.pairs.set_index("bot").loc[bot].to_dict()
    ahead, behind = round(row["ahead"]), round(row["behind"])
    low, high = binomtest(ahead, ahead + behind).proportion_ci(method="wilson")
    score = results.leaderboard.set_index("bot")["mean_score"][bot]
    return (
        f"{bot} against {opponent}: ahead {ahead}, behind {behind}, level {round(row['level'])}:"
        f" {ahead / (ahead + behind):.1%} (95%: {low:.1%} to {high:.1%});"
        f" mean score {score:+.3f}; {len(results.faults)} faults"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the Durak bots head to head.")
    parser.add_argument("matches", nargs="*", default=MATCHES, metavar="BOT:OPPONENT")
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=2026)
    parser.add_argument("--seats", type=int, default=2, help="the opponent fills the other seats")
    parser.add_argument("--deck", type=int, default=36)
    parser.add_argument("--transfer", action="store_true")
    parser.add_argument("--workers", type=int, default=1)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as workspace, contextlib.chdir(workspace):
        for match in args.matches:
            print(measure(match, args), flush=True)


if __name__ == "__main__":
    main()
