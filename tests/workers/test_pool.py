"""What a server needs: one pool for any settings, and no reliance on the current folder."""

from workspaces import Workspace, first_round

from arena.running.replaying import fetch
from arena.running.runner import Watcher, run_tournament
from arena.running.session import Session
from arena.tournament.tables import game_id
from arena.workers.pool import open_pool


def played(pool, t):
    session = Session(pool, t, t.seed)
    session.screen(t.bots, t.seats)
    ((_, packed),) = session.play(first_round(t), keep_moves=True)
    records = packed.unpack()
    return records.moves, [fault.kind for fault in records.faults]


def test_one_pool_plays_jobs_of_different_games_seeds_limits_and_modes(space):
    space.bot("big", "bytearray(100 << 20); return view.legal_actions[0]", game="any")
    keys = {"bots": ["big", "uniform"], "games": 2, "game": "nim_rand"}
    tight = {"limits": {"memory_mb": 64}}
    changes = [{}, {"seed": 2}, tight, tight | {"trusted": True}, {"game": "micro_poker"}, {}]
    tournaments = [space.read(**keys | change) for change in changes]
    with open_pool(space.root, 1) as pool:
        shared = [played(pool, t) for t in tournaments]
    assert [faults for _, faults in shared] == [[], [], ["memory"] * 2, [], [], []]
    assert shared[0] == shared[3] == shared[5] != shared[1]
    with open_pool(space.root, 1) as pool:
        assert played(pool, tournaments[4]) == shared[4]


def test_a_run_and_a_replay_use_the_workspace_that_they_are_given(space, tmp_path):
    other = Workspace(tmp_path / "other")
    other.bot("mine", "return view.hand[-1]")
    t = other.read(bots=["mine", "lowest"], games=4, game={"name": "war", "max_rounds": 1})
    run_tournament(t, Watcher())
    assert fetch("cup", game_id("lowest mine", 3), other.root).played.moves == [13, 2]
    assert (other.root / "leaderboard/cup.csv").exists()
    assert list(space.root.iterdir()) == []
