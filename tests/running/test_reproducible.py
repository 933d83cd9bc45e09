import sqlite3

import pytest

import arena

SHORT = {"name": "war", "max_rounds": 80}


@pytest.mark.slow
def test_csvs_are_the_same_for_any_workers_and_in_either_mode(space):
    space.bot("steady", "return self.rng.choice(view.hand)")
    space.bot("shaky", "return view.hand[int(self.rng.random() < 0.002) * 999]")
    space.bot("wild", "return view.hand[-1] + (self.rng.random() < 0.002)")
    cup = space.tournament(game=SHORT, seats=3, games=300, bots=["all", "dummie"])
    outputs = []
    for workers, trusted in ((1, False), (2, False), (5, False), (2, True)):
        faults = arena.run(cup, workers=workers, trusted=trusted, fresh=True).faults
        outputs.append(space.csvs())
    assert set(faults["kind"]) == {"crash", "illegal"}
    assert all(output == outputs[0] for output in outputs)


def test_global_generators_are_seeded_for_each_batch(space):
    space.bot("plain", "return int(random.choice(list({*map(str, view.hand)})))", "import random")
    space.bot("arrays", "return numpy.random.choice(view.hand)", "import numpy")
    keys = {"game": {"name": "war", "max_rounds": 5}}
    space.run(games=600, workers=2, **keys)
    first = space.csvs()
    space.run(games=300, fresh=True, **keys)
    space.run(games=600, **keys)
    assert space.csvs() == first


def test_a_secret_seed_is_kept_by_fresh_and_shown_nowhere(space):
    keys = {"game": SHORT, "bots": ["dummie", "lowest"], "games": 60, "seed": None}
    space.run(**keys)
    first = space.csvs()
    space.run(**keys, fresh=True)
    space.run("other", **keys)
    assert space.csvs() == first != space.csvs("other")
    db = sqlite3.connect(space.root / "leaderboard/cup/results.sqlite")
    (secret,) = db.execute("SELECT value FROM facts WHERE key = 'secret_seed'").fetchone()
    db.close()
    shown = [p for p in space.root.rglob("*") if p.is_file() and "sqlite" not in p.name]
    assert len(secret) > 30 and not any(secret.encode() in path.read_bytes() for path in shown)


def test_one_game_of_101_seats_is_rated(space):
    bots = [{"name": "dummie", "as": f"d{n}"} for n in range(100)] + ["plain"]
    space.bot("plain")
    board = space.run(game=SHORT, bots=bots, seats=101, games=1, trusted=True).leaderboard
    assert len(board) == 101 and board["rating"].notna().all()


def test_workers_log_into_one_file(space):
    space.run(game=SHORT, bots=["dummie", "lowest", "highest"], games=2, workers=2)
    assert space.log().count("INFO played games 0 to 1") == 3
    assert "worker-1 INFO played" in space.log() and "worker-2 INFO played" in space.log()


def test_a_users_game_that_raises_stops_the_run_with_its_line(space):
    from workspaces import ROOT

    text = (ROOT / "tournaments/games/tic_tac_toe.py").read_text()
    space.write("broken.py", text.replace("return Outcome", "return 1 / 0 or Outcome"))
    with pytest.raises(arena.ArenaError, match=r"broken.py:\d+.*ZeroDivisionError"):
        space.run(game="broken.py", bots=["uniform", {"name": "uniform", "as": "b"}])
