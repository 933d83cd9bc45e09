import re
import signal
import subprocess

import psutil
import pytest
from workspaces import ARENA, ROOT, all_ended, until

from arena import load_game
from arena.errors import ArenaError
from arena.files import CURRENT_FOLDER
from arena.games.action_text import meanings
from arena.running.in_person import play_in_person
from arena.running.person import Left

GAMES = ROOT / "tournaments/games"


def sit_down(game, bots, seat=0, seed=1, typed=(), **options):
    """All that was written. After `typed`, the person always takes the first move on offer."""
    written, typed = [], list(typed)

    def read(prompt):
        offer = next(text for text in reversed(written) if text.startswith("Moves: "))
        return typed.pop(0) if typed else offer.removeprefix("Moves: ").split(", ")[0]

    play_in_person(
        CURRENT_FOLDER, load_game(game, **options), bots, seat, seed, read, written.append
    )
    return "\n".join(written)


@pytest.mark.parametrize(
    "game", ["nim_rand", "pig", "micro_poker", GAMES / "kuhn.yaml", GAMES / "tic_tac_toe.py"]
)
def test_a_person_can_finish_any_game(space, game):
    assert re.search(r"\d\. seat 1 \(you\), score", sit_down(game, ["uniform"], seat=1))


def test_a_mistyped_move_asks_again_and_costs_nothing(space):
    typed = ["14", "", "king", " 13 "]
    text = sit_down("war", ["lowest", "lowest"], seat=2, typed=typed, max_rounds=1)
    assert text.count("Type one of") == 3
    assert "seat 2 (you) plays 13" in text and "1. seat 2 (you)" in text and "Fault" not in text


@pytest.mark.parametrize("seat", range(4))
def test_the_person_gets_the_seat_asked_for(space, seat):
    text = sit_down("war", ["highest", "highest", "highest"], seat, seat, max_rounds=1)
    assert f"seat {seat} (you) plays 2" in text


def test_a_rivals_discards_stay_secret(space):
    text = sit_down("war", ["lowest"], max_rounds=1)
    assert "(you) discards 3" in text and "(lowest) fights with 6" in text
    assert "(lowest) discards" not in text


def test_neither_the_deal_nor_a_bots_prints_or_fault_give_its_cards_away(space):
    space.bot("leaky", "print('my hand', view.hand)\nreturn 'nonsense'", game="durak")
    text = sit_down("durak", ["leaky", "greedy"], max_bouts=3)
    playing, _, after = text.partition("  1. seat")
    assert "my hand" not in text and "nonsense" not in playing and "nonsense" in after
    opening = playing.partition("Moves:")[0]
    assert "Chance" not in opening
    assert len(set(re.findall(r"\b\w\w?[CDHS]\b", opening))) <= 6 + 1 + opening.count(") ")
    assert "high" not in (poker := sit_down("micro_poker", ["uniform"], 1)) and "low" not in poker


def test_bots_are_sandboxed(space):
    space.bot("writer", f"open({str(space.root / 'escaped')!r}, 'w')")
    text = sit_down("war", ["writer"])
    assert "The winner is you" in text and "PermissionError" in text
    assert not (space.root / "escaped").exists()


def test_wrong_tables_are_refused(space):
    space.write("bots/war/broken.py", "def (")
    for game, bots, seat, message in [
        ("pig", ["uniform"] * 2, 0, "takes you and 1 bot, not 2"),
        ("pig", ["uniform"], 2, "seats 0 to 1"),
        ("war", ["lowets"], 0, 'Did you mean "lowest"'),
        ("war", ["broken"], 0, "broken could not load"),
    ]:
        with pytest.raises(ArenaError, match=message):
            sit_down(game, bots, seat)
    with pytest.raises(Left):
        sit_down("war", ["lowest"], typed=["Quit"])


@pytest.mark.parametrize(
    ("text", "legal", "meant"),
    [
        ("7h", ["7H", "7S"], ["7H"]),
        ("l", ["L", "l"], ["l"]),
        ("fold", ["Fold", "FOLD"], ["Fold", "FOLD"]),
        ("1 2", [(1, 2), (12,)], [(1, 2)]),
        ("move,a", [("move", "a")], [("move", "a")]),
        ("1", [-1, 11], []),
        ("()", [1], []),
    ],
)
def test_a_move_is_read_as_people_type_it(text, legal, meant):
    assert meanings(text, legal) == meant


def test_the_end_of_input_leaves_cleanly(space):
    done = space.cli("play", "war", "lowest", input="13\n\xff\n", encoding="latin-1")
    assert "is not a legal move" in done.stdout and "You left" in done.stdout and not done.stderr


def test_an_interrupt_leaves_cleanly_and_ends_the_bots(space):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*ARENA, "play", "war", "lowest"], text=True, **pipes) as process:
        next(line for line in process.stdout if line.startswith("Moves:"))
        bots = psutil.Process(process.pid).children()
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
        assert "You left" in process.stdout.read() and not process.stderr.read()
    assert bots
    until(lambda: all_ended(bots))
