"""Printing. Everything goes out as plain text, since much of it comes from bots."""

import sys

from arena.text import printable


def say(text: str = "") -> None:
    print(printable(text, lines=True), flush=True)


def warn(text: str) -> None:
    print(printable(text, lines=True), file=sys.stderr, flush=True)
