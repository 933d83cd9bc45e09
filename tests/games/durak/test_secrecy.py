"""A bot that keeps all it sees, and crashes on purpose when that tells it a hidden card."""

import pytest

import arena

HOARDER = """
import copy
import gc

from arena import Bot, State

FIRST_VIEWS = []


class Hoarder(Bot):
    def __init__(self):
        self.guess, rng = self.game.start(SEATS), copy.copy(self.rng)
        while chances := self.guess.chances():
            self.guess.apply(chances[int(rng.random() * len(chances))][0])
        self.fresh = True

    def act(self, view):
        if self.fresh:
            self.fresh = False
            self.look_for_hidden_cards(view)
        return (view.playable or view.legal_actions)[0]

    def look_for_hidden_cards(self, view):
        if self.guess.view(view.seat).hand == view.hand:
            raise RuntimeError("my generator deals the deck")
        FIRST_VIEWS.append(view)
        for earlier in FIRST_VIEWS:
            if earlier.seat != view.seat and earlier.shown == view.shown:
                raise RuntimeError(f"seat {earlier.seat} was dealt {earlier.hand}")
        if len(FIRST_VIEWS) == 1:
            for found in gc.get_objects():
                if State in type(found).__mro__ and found.view(view.seat) == view:
                    raise RuntimeError("the referee's state is in my process")
"""


def faults_of_a_hoarder(workspace, monkeypatch, seats, lineup, trusted):
    (workspace / "bots").mkdir()
    (workspace / "bots" / "hoarder.py").write_text(HOARDER.replace("SEATS", str(seats)))
    monkeypatch.chdir(workspace)
    tournament = {"name": "hoard", "game": "durak", "format": "lineup", "lineup": lineup}
    results = arena.run(tournament | {"games": 24, "seed": 5}, workers=1, trusted=trusted)
    assert list(results.leaderboard["games"]) == [24, 24]
    return " ".join(results.faults["detail"])


@pytest.mark.parametrize("copies", [1, 2])
def test_an_isolated_hoarder_learns_no_hidden_card(tmp_path, monkeypatch, copies):
    lineup = {"hoarder": copies, "greedy": 1}
    assert faults_of_a_hoarder(tmp_path, monkeypatch, copies + 1, lineup, trusted=False) == ""


def test_the_same_hoarder_does_learn_them_when_trusted(tmp_path, monkeypatch):
    faults = faults_of_a_hoarder(
        tmp_path, monkeypatch, 2, {"hoarder": 1, "greedy": 1}, trusted=True
    )
    assert "was dealt" in faults
    assert "the referee's state is in my process" in faults
    assert "my generator" not in faults
