"""The moves that a deal starts with, so that bots which never vary still play different games."""

from __future__ import annotations

import hashlib
import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from arena.documents import read_text
from arena.errors import ArenaError
from arena.games.action_text import leading_action, leading_unlisted_action, words_of
from arena.games.actions import random_action
from arena.games.blame import GAME_ERRORS
from arena.games.conformance.mistakes import as_mistake
from arena.games.interface import Game, State
from arena.rng import Rng
from arena.text import clip, counted
from arena.tournament.deals import Deals, draw
from arena.values import to_whole

MAX_TURNS = 1000
MAX_LINES = 10_000
_MAX_BYTES = 1_000_000
_TRIES = 10_000
_TRIES_TO_CHECK = 300
"""Fewer than in a run, so that what passes the check is all but sure to be drawn there."""
_GOLDEN = 0.618


class Line(NamedTuple):
    number: int
    words: tuple[str, ...]


class Opening(NamedTuple):
    moves: list[Any]
    """As in a game's record: the movers' actions by seat, and those of chance."""
    seats: list[int | None]
    """Whose each one is. None is chance."""


@dataclass(frozen=True)
class Openings:
    """So many `turns` of random play; or the lines of a `file`, which has this `text`."""

    turns: int = 0
    file: str | None = None
    text: str | None = field(default=None, repr=False)

    @cached_property
    def lines(self) -> list[Line]:
        """Without comments, and with a line that comes twice only once."""
        numbers: dict[tuple[str, ...], int] = {}
        for number, line in enumerate((self.text or "").split("\n"), 1):
            numbers.setdefault(words_of(f" {line}".replace("\t", " ").partition(" #")[0]), number)
        return [Line(number, words) for words, number in numbers.items() if words]

    @property
    def fingerprint(self) -> str:
        if self.file is None:
            return str(self.turns)
        return hashlib.sha256(ascii([line.words for line in self.lines]).encode()).hexdigest()

    def check(self, game: Game, seats: int) -> None:
        if self.file is not None and not 0 < len(self.lines) <= MAX_LINES:
            raise ArenaError(
                f"{self.file} has {len(self.lines):,} openings, and needs 1 to {MAX_LINES:,}. "
                "Write one on each line, as its actions with spaces between them."
            )
        lines: Sequence[Line | None] = self.lines
        for line in lines or [None]:
            self._draw(game, seats, line, Rng(_WELL_MIXED), _TRIES_TO_CHECK)

    def of_deal(self, game: Game, deals: Deals, deal: int) -> Opening:
        line = None
        if count := len(self.lines):
            # Each table starts at a line of its own, and takes every line before any comes again.
            # Long strides keep a short match from having only neighbours, which are often alike.
            stride = next(
                n for n in range(int(_GOLDEN * count), count + 1) if math.gcd(n, count) == 1
            )
            line = self.lines[(deals.rng("first line", 0).randrange(count) + deal * stride) % count]
        return self._draw(game, deals.seats, line, deals.rng("opening", deal), _TRIES)

    def _draw(self, game: Game, seats: int, line: Line | None, rng: Rng, tries: int) -> Opening:
        for _ in range(tries if line is None or game.chance else 1):
            state, opening = None, Opening([], [])
            try:
                state = game.start(seats)
                if line:
                    _follow(game, state, opening, line, rng)
                else:
                    _at_random(game, state, opening, self.turns, rng)
                return _ended(game, state, opening, rng, seats)
            except _Unplayable as error:
                why = str(error)
            except GAME_ERRORS as error:
                raise as_mistake(error, game, seats, state, opening.moves) from None
        if line:
            raise ArenaError(f"{self.file}:{line.number}: {why}")
        raise ArenaError(
            f"openings of {self.turns} turns are too long for {game.name}: all {tries:,} that were "
            f"drawn ended the game{', or put a seat out' * game.elimination}. Choose fewer turns."
        )


def period_of(openings: Openings | None) -> int:
    """After so many deals, a file's lines come round again. Without a file it is 1."""
    return len(openings.lines) if openings and openings.file else 1


def are_random(openings: Openings | None) -> bool:
    return openings is not None and openings.file is None


def has_secret_deals(game: Game, openings: Openings | None) -> bool:
    """Whether a bot could gain by remembering a deal from another seat."""
    return game.chance or (game.hidden and openings is not None)


def read_openings(text: str, base: Path, game: Game, seat_counts: Sequence[int]) -> Openings | None:
    """From a number of turns, or a file's path from `base`. `seat_counts` is in rising order."""
    if openings := _read(text, base):
        for seats in {seat_counts[0], seat_counts[-1]}:
            game._require_seats(seats)
            openings.check(game, seats)
    return openings


def _read(text: str, base: Path) -> Openings | None:
    if (turns := to_whole(text)) is not None:
        if not 0 <= turns <= MAX_TURNS:
            raise ArenaError(f"openings must be from 0 to {MAX_TURNS:,} turns, not {turns}.")
        return Openings(turns) if turns else None
    path = base / text.strip().replace("\\", "/")
    if not os.path.isfile(path):
        raise ArenaError(
            f"openings is a number of random turns, or a file with an opening on each line. There "
            f"is no file {clip(str(path), 200)}."
        )
    # Its name alone, since the report shows it.
    return Openings(file=path.name, text=read_text(path, _MAX_BYTES))


_WELL_MIXED = int.from_bytes(hashlib.sha256(b"openings").digest()[:16])


class _Unplayable(Exception):
    pass


def _at_random(game: Game, state: State, opening: Opening, turns: int, rng: Rng) -> None:
    for _ in range(turns):
        _play_turn(game, state, opening, rng, lambda seat: random_action(state, seat, rng))


def _follow(game: Game, state: State, opening: Opening, line: Line, rng: Rng) -> None:
    rest = line.words

    def choose(seat: int) -> Any:
        nonlocal rest
        legal = state.legal_actions(seat)
        if not rest:
            raise _Unplayable(f"several seats move at once, and seat {seat}'s action is missing.")
        if legal is None:
            found = leading_unlisted_action(rest, state, seat)
        else:
            found = leading_action(rest, legal)
        if not found:
            choices = clip(", ".join(map(str, legal[:100])), 200) if legal else "not listed"
            made = sum(mover is not None for mover in opening.seats)
            after = f" after {counted(made, 'action')}" if made else " at the start"
            raise _Unplayable(
                f'"{clip(rest[0], 40)}" is not legal for seat {seat}{after}. Its actions: {choices}'
            )
        action, rest = found
        return action

    while rest:
        _play_turn(game, state, opening, rng, choose)


def _play_turn(
    game: Game, state: State, opening: Opening, rng: Rng, choose: Callable[[int], Any]
) -> None:
    movers = _next_movers(game, state, opening, rng)
    actions = [choose(seat) for seat in movers]
    opening.moves.extend(actions)
    opening.seats.extend(movers)
    state.apply(*actions)


def _next_movers(game: Game, state: State, opening: Opening, rng: Rng) -> tuple[int, ...]:
    """After chance has had its moves."""
    while len(opening.moves) < game.max_moves:
        if movers := state.movers():
            return movers
        if not (chances := state.chances()):
            break
        opening.moves.append(action := draw(chances, rng.random()))
        opening.seats.append(None)
        state.apply(action)
    raise _Unplayable("this opening ends the game, and leaves the bots nothing to play.")


def _ended(game: Game, state: State, opening: Opening, rng: Rng, seats: int) -> Opening:
    _next_movers(game, state, opening, rng)
    if game.elimination and len(state.seats_in()) < seats:
        raise _Unplayable("this opening puts a seat out of the game before its bot has moved.")
    return opening
