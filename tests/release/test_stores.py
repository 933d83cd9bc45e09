"""What the release stored is still read, replayed and reused. See record_stores.py."""

import csv
import io
import json
import re
import shutil
import statistics
import subprocess

import pytest
import yaml
from release.record_stores import CSVS, EXPECTED, PROGRESS, TUNE, WORKSPACE
from workspaces import ARENA

STORES = sorted(file.stem for file in WORKSPACE.glob("tournaments/*.yaml"))
# The release may have scored so many of these stores' games wrongly.
DOUBTFUL = {"global_notes": 8, "resets_notes": 12, "hangs": 5, "runs_out": 5}
REPEATABLE = [name for name in STORES if name not in DOUBTFUL]


def rows(text):
    return list(csv.reader(io.StringIO(text, newline="")))


def records(name, file):
    with open(EXPECTED / name / file, encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def count_games(name):
    return len({row["game_id"] for row in records(name, "export.csv")})


def assert_same_apart_from_appended_columns(now, released):
    """Byte for byte, so a change of quoting, decimals or line ends fails too."""
    now, released = now.decode(), released.decode()
    width = len(rows(released)[0])
    assert [row[:width] for row in rows(now)] == rows(released)
    appended = "(,[^\r\n]*)?"
    for line, old in zip(now.split("\n"), released.split("\n"), strict=True):
        assert re.fullmatch(re.escape(old) + appended, line)


def export(space, name):
    """As bytes, since reading a pipe as text would hide its line ends."""
    return subprocess.check_output([*ARENA, "export", name], cwd=space.root)


def without_windfalls(name, file):
    """The release's file, with the one correction to it: forfeits no longer pay a score."""
    released = (EXPECTED / name / file).read_bytes()
    seats = records(name, "export.csv")
    paid = [seat["reason"] == "forfeit" and not seat["fault"] for seat in seats]
    if not any(paid) or b"mean_score" not in released:
        return released
    corrected = records(name, file)
    for row in corrected:
        keys = {"bot", "table"} & set(row)
        own = [s for s, p in zip(seats, paid) if not p and all(s[k] == row[k] for k in keys)]
        if own:
            row["mean_score"] = f"{statistics.mean(float(seat['score']) for seat in own):.6f}"
    lines = [corrected[0], *(row.values() for row in corrected)]
    return "".join(",".join(line) + "\n" for line in lines).encode()


def assert_results_are_the_released(space, name):
    for file, path in CSVS.items():
        now = (space.root / path.format(name)).read_bytes()
        assert_same_apart_from_appended_columns(now, without_windfalls(name, file))


def assert_replays_as_released(space, name, kind):
    """The same steps, moves, places and faults. How a position is drawn and worded may change."""
    (file,) = (EXPECTED / name).glob(f"{kind}.*.txt")
    game_id = file.name.split(".")[1]
    done = space.cli("replay", name, game_id)
    assert game_id in done.stdout
    assert "differs" not in done.stderr and "has changed" not in done.stderr
    kept = re.compile(r"Step \d+$|End$|> |  \d+\. seat |Fault of ")
    then, now = (list(filter(kept.match, t.splitlines())) for t in (file.read_text(), done.stdout))
    assert len(now) == len(then), done.stdout
    for old, new in zip(then, now):
        if move := re.fullmatch(r"(> seat \d+ \(.*?\)|>) (?:plays|chance:) (.*)", old):
            assert new.startswith(move[1]) and new.endswith(f" {move[2]}"), (old, new)
        else:
            assert new == old


@pytest.mark.parametrize("name", STORES)
def test_a_released_store_shows_the_same_standings(released, name):
    said = released.cli("leaderboard", name).stdout
    shown = re.findall(r"^ *(\d+) +(\w+) +(-?[\d.,]+) ", said, re.M)
    ranked = [row for row in records(name, "leaderboard.csv") if row["rank"]]
    assert [(rank, bot) for rank, bot, _ in shown] == [(row["rank"], row["bot"]) for row in ranked]
    for (_, _, rating), row in zip(shown, ranked):
        decimals = len(rating.partition(".")[2])
        assert rating.replace(",", "") == f"{float(row['rating']):.{decimals}f}"


@pytest.mark.parametrize("name", STORES)
def test_a_released_store_exports_the_same_bytes(released, name):
    expected = (EXPECTED / name / "export.csv").read_bytes()
    assert_same_apart_from_appended_columns(export(released, name), expected)


@pytest.mark.parametrize("name", STORES)
def test_a_kept_game_replays_without_the_bots_or_the_game_file(released, name):
    for folder in ("bots", "tournaments"):
        shutil.rmtree(released.root / folder)
    assert_replays_as_released(released, name, "kept")


@pytest.mark.parametrize("name", [name for name in STORES if "_notes" not in name])
def test_a_game_whose_moves_were_not_kept_is_played_again_move_for_move(released, name):
    assert_replays_as_released(released, name, "played_again")


@pytest.mark.parametrize("name", REPEATABLE)
def test_a_rerun_plays_no_game_and_writes_the_same_csvs(released, name):
    said = released.cli("run", f"tournaments/{name}.yaml", "--workers", 1).stdout
    assert f"Played no games; {count_games(name)} were stored already." in said
    assert_results_are_the_released(released, name)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "again"), DOUBTFUL.items())
def test_only_the_games_that_may_have_been_wrong_are_played_again_and_only_once(
    released, name, again
):
    said = released.cli("run", name)
    assert f"Played {again} games isolated" in said.stdout
    assert f"Playing {again} stored games again" in said.stderr
    corrected = export(released, name)
    # Running out of memory by itself is a fault under the present rules too.
    assert (corrected == (EXPECTED / name / "export.csv").read_bytes()) == (name == "runs_out")
    assert "Played no games" in released.cli("run", name).stdout
    released.cli("run", name, "--fresh")
    assert export(released, name) == corrected


def test_games_that_the_release_interleaved_wrongly_still_replay_as_they_were_stored(released):
    for game_id in sorted({row["game_id"] for row in records("resets_notes", "export.csv")})[8:]:
        assert released.cli("replay", "resets_notes", game_id).stderr == ""


def test_raising_games_plays_only_the_extra_ones_even_with_the_defaults_spelled_out(released):
    keys = yaml.safe_load((WORKSPACE / "tournaments/secret.yaml").read_text())
    keys["game"] |= {"transfer": False, "max_bouts": 500}
    keys["limits"] = {"move_ms": 1000, "game_ms": 10_000, "load_ms": 60_000, "memory_mb": 1024}
    keys |= {"games": 6, "seats": 2, "trusted": False, "stop_early": False, "workers": 1}
    released.write("tournaments/secret.yaml", yaml.safe_dump(keys))
    said = released.cli("run", "tournaments/secret.yaml").stdout
    assert "Played 2 games isolated; 4 were stored already." in said
    before = rows((EXPECTED / "secret/export.csv").read_text())
    after = [row[: len(before[0])] for row in rows(export(released, "secret").decode())]
    assert after[: len(before)] == before and len(after) == len(before) + 2 * 2


def test_a_released_tuning_resumes_and_ends_with_the_same_json(released):
    progress = json.loads((WORKSPACE / PROGRESS).read_text())
    # A mark that leaves the order of merit alone, and that playing the generation again would lose.
    merits = progress["generations"][0][1]
    merits[merits.index(max(merits))] = 0.987654
    released.write(PROGRESS, json.dumps(progress))
    answer = json.loads(released.cli(*TUNE).stdout)
    assert "0.987654" in (released.root / PROGRESS).read_text()
    for key, value in json.loads((EXPECTED / "tune.json").read_text()).items():
        now = {part: answer[key][part] for part in value} if type(value) is dict else answer[key]
        assert now == pytest.approx(value), key


def test_a_bot_that_has_changed_since_the_release_stored_its_game_is_named(released):
    (file,) = (EXPECTED / "seeded").glob("played_again.*.txt")
    game_id = file.name.split(".")[1]
    for bot in (bots := list(released.root.glob("bots/*.py"))):
        bot.write_text(bot.read_text() + "# edited")
    assert "has changed since the run" in released.cli("replay", "seeded", game_id).stderr
    for bot in bots:
        bot.unlink()
    assert "is gone" in released.cli("replay", "seeded", game_id, code=2).stderr
