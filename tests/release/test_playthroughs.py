"""The built-in games' rules and views are as recorded. See record_playthroughs.py."""

import re

import pytest
from release import record_playthroughs as recorder
from release.record_playthroughs import COMMAND, SCENARIOS, objection, playthrough, recording


def test_every_built_in_game_has_a_playthrough(space):
    table = space.cli("list", "games").stdout.split("\n\n")[0]
    listed = {line.split()[0] for line in table.splitlines()[1:]}
    assert listed == {name for name in SCENARIOS if "." not in name}, (
        f"Give each built-in game scenarios, and run: {COMMAND}"
    )


@pytest.mark.parametrize("name", SCENARIOS)
def test_a_game_plays_and_looks_as_recorded(name):
    recorded, now = recording(name).read_text(encoding="utf-8"), playthrough(name)
    advice = objection(recorded, now) or f"If the change is meant, run: {COMMAND}"
    for number, lines in enumerate(zip(recorded.splitlines(), now.splitlines()), 1):
        assert lines[1] == lines[0], f"{recording(name).name}:{number}: {advice}"
    assert len(now) == len(recorded), advice


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_scenario_follows_its_script_to_an_outcome(name):
    for scenario in SCENARIOS[name]:
        text = "\n".join(recorder.play(name, scenario))
        played = re.findall(r"^\d+ +(?:seat \d+ plays|chance gives) '?(\w+)", text, re.M)
        script = scenario.script.replace(",", " ").split()
        assert played[: len(script)] == script, scenario.title
        assert "\noutcome: " in text, scenario.title


@pytest.fixture
def record_over(tmp_path, monkeypatch):
    """Record Pig over an edited playthrough. Gives the exit code, and whether it was replaced."""
    monkeypatch.setattr(recorder, "RECORDINGS", tmp_path)
    monkeypatch.setattr(recorder, "SCENARIOS", {"pig": SCENARIOS["pig"]})

    def record(pattern, replacement, versions_ago=0):
        now, version = playthrough("pig"), recorder.load("pig").version
        old = re.sub(pattern, replacement, now, count=1, flags=re.S)
        assert old != now
        old = old.replace(f"version {version}", f"version {version - versions_ago}", 1)
        recording("pig").write_text(old)
        return recorder.main(), recording("pig").read_text() == now

    return record


@pytest.mark.parametrize(
    "edit",
    [
        ("plays hold", "plays roll"),
        (r"of \(roll\)", "of (roll hold)"),
        ("at 1/6", "at 1/5"),
        ("winner=0", "winner=1"),
        ("== a hold", "== a scenario that was since dropped"),
    ],
    ids=["move", "legal actions", "chance", "outcome", "scenario"],
)
def test_other_rules_are_recorded_only_under_a_higher_version(record_over, edit):
    assert record_over(*edit) == (1, False)
    assert record_over(*edit, versions_ago=-1) == (1, False)
    assert record_over(*edit, versions_ago=1) == (0, True)


def test_another_view_or_a_new_scenario_is_recorded_under_the_same_version(record_over):
    assert record_over("total=4", "total=5") == (0, True)
    assert record_over(r"\n== near the usual goal.*", "") == (0, True)
