"""Which of OpenSpiel's games `uniform` can play, and how `mcts` does at Connect Four.

Run it from an empty folder or a workspace: it writes to leaderboard/.
"""

import time

import pyspiel

import arena

GAMES_OF_CONNECT_FOUR = 100


def uniform_plays(name: str) -> None:
    game = arena.load_game(f"openspiel:{name}")
    results = arena.run(
        {
            "name": f"openspiel_{name}",
            "game": game.name,
            "format": "lineup",
            "lineup": {"uniform": game.min_seats},
            "games": 2,
            "seed": 1,
            "workers": 1,
        }
    )
    if len(results.faults) or results.leaderboard["games"].sum() != 2:
        raise arena.ArenaError(f"{game.name}: {list(results.faults['detail'])}")


def main() -> None:
    names, played = pyspiel.registered_names(), 0
    for name in names:
        try:
            uniform_plays(name)
            played += 1
        except arena.ArenaError as error:
            print(error, flush=True)
    print(f"uniform played {played} of the {len(names)} games of OpenSpiel {pyspiel.__version__}")

    started = time.perf_counter()
    results = arena.run(
        {
            "name": "openspiel_mcts",
            "game": "openspiel:connect_four",
            "bots": ["mcts", "uniform"],
            "games": GAMES_OF_CONNECT_FOUR,
            "seed": 1,
            "workers": 1,
        }
    )
    print(results.leaderboard[["bot", "games", "wins", "faults"]].to_string(index=False))
    print(f"{time.perf_counter() - started:.0f} s")


if __name__ == "__main__":
    main()
