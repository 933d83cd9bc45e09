"""A file gives back the very text that was saved in it, whatever the editor's encoding."""

import random

import pytest
from workspaces import ROOT, bot_text

from arena import ArenaError, load_game
from arena.contest.listing import bots
from arena.documents import read_text

WESTERN = ["Zoë", "é", "“so”", "€5", "½×", "São João", "–", "\xa0"]
OTHER = ["石头剪刀布", "가위바위보", "🎲", "♠♥", "Привет", "─────"]
PLAIN = ["a: 1", "-", "x", "\n", "game: war\n" * 40, "# coding: koi8-r\n", "# charset=utf-16\n"]
UNICODE = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize(
    ("encoding", "mark"),
    [("cp1252", ""), *((name, mark) for name in UNICODE for mark in ("", "\ufeff"))],
)
def test_random_text_is_read_as_it_was_written(tmp_path, encoding, mark):
    rng, path = random.Random(1), tmp_path / "game.yaml"
    words = PLAIN + WESTERN + ([] if encoding == "cp1252" else OTHER)
    for _ in range(200):
        text = rng.choice(PLAIN) + "".join(rng.choices(words, k=rng.choice([0, 1, 2, 5, 40])))
        path.write_bytes((mark + text).encode(encoding))
        assert read_text(path, 1_000_000) == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be"])
def test_a_huge_file_is_read_like_a_small_one(space, encoding):
    text = "- [1, 2, 3]\n" * 900_000 + "# Zoë\n"
    same = read_text(space.write("game.yaml", text.encode(encoding)), 30_000_000) == text
    assert same


def test_an_empty_file_is_empty_text(space):
    assert read_text(space.write("game.yaml", b""), 10) == ""


@pytest.mark.parametrize("name", ["game.yaml", "game.py"])
@pytest.mark.parametrize(
    "data",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b"PK\3\4\x14\0\0\0",
        "game: war".encode("utf-16")[:-1],
        random.Random(1).randbytes(5000),
    ],
    ids=["png", "zip", "cut short", "noise"],
)
def test_what_is_not_text_is_refused(space, name, data):
    with pytest.raises(ArenaError, match="this is not a text file"):
        read_text(space.write(name, data), 10_000)


SOURCES = [
    ("", "utf-8-sig", "Привет"),
    ("", "utf-16", "Привет"),
    ("", "utf-16-le", "Привет"),
    ("", "cp1252", "Zoë €"),
    ("# coding: koi8-r\n", "koi8-r", "Привет"),
    ("#!/usr/bin/env python\n# -*- coding: shift_jis -*-\n", "shift_jis", "じゃんけん"),
    ("# coding: utf-8\n", "utf-16", "Привет"),
]


@pytest.mark.parametrize(("head", "encoding", "word"), SOURCES)
def test_a_python_game_keeps_its_text(space, head, encoding, word):
    text = f"{head}{(ROOT / 'tournaments/games/tic_tac_toe.py').read_text()}# {word}\n"
    path = space.write("mine.py", text.replace("\n", "\r\n").encode(encoding))
    assert load_game(path)._spec.text == text


@pytest.mark.parametrize(("head", "encoding", "word"), SOURCES)
def test_a_bot_is_listed_and_plays_in_the_sandbox_with_its_text(space, head, encoding, word):
    code = bot_text(top=f"assert __doc__ == {word!a}")
    space.write("bots/war/mine.py", f'{head}"""{word}"""\n{code}'.encode(encoding))
    assert ("war", "mine", word) in bots(space.root)
    assert space.screening("mine").load_error is None
