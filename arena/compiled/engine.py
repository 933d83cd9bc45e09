"""Playing a batch in the kernel."""

import ctypes
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from arena.compiled import NotCompilable
from arena.compiled.board import FAULT, POINTERS, REASONS, STOP_EARLY, new_board
from arena.compiled.cache import MachineCode, address_of
from arena.compiled.survey import Refusal, Survey, owns
from arena.games.interface import Game
from arena.games.war import War
from arena.plugins.explaining import explain
from arena.plugins.loading import LoadedBot
from arena.plugins.source import BotSource
from arena.text import clip, printable
from arena.tournament.deals import Deals, owners
from arena.tournament.records import KEPT_PER_TABLE, Records
from arena.tournament.tables import Batch

_FIRST_LOG_SIZE = 1 << 18


class _CompiledBot(NamedTuple):
    entry: int
    words: np.ndarray
    own_size: int


_compiled_bots: WeakKeyDictionary[LoadedBot, _CompiledBot | str] = WeakKeyDictionary()
"""For each bot, its compiled form, or the reason why it has none."""


def play_compiled(
    game: Game, batch: Batch, bots: Sequence[LoadedBot], seed: int, stop_early: bool
) -> tuple[Records, list[int]]:
    """The batch's records, and the numbers of the games that Python must play again.

    Those are the games in which a bot raised, moved illegally, or met a case where machine
    arithmetic is not Python's. Their rows hold no result. Raises `NotCompilable`.
    """
    assert isinstance(game, War)
    table, games, seats = batch.table, len(batch), batch.table.seats
    game._require_seats(seats)
    compiled = [_each(bot, entry.source) for bot, entry in zip(bots, table.bots, strict=True)]
    deals, numbers = Deals(seed, table), range(batch.start, batch.stop)
    stride = max(each.own_size for each in compiled)
    inputs = {
        "entries": [each.entry for each in compiled],
        "templates": [each.words.ctypes.data for each in compiled],
        "own_sizes": [each.own_size for each in compiled],
        "seating": _seating(deals, batch),
        "seeds": np.frombuffer(b"".join(map(deals.seat_seed_bytes, numbers)), "<i8"),
    }
    outputs: dict[str, tuple[int, ...]] = {"places": (games, seats), "memories": (seats, stride)}
    outputs |= {"winners": (games,), "rounds": (games,), "reasons": (games,)}
    arrays: dict[str, np.ndarray] = {}
    for name, values in inputs.items():
        arrays[name] = np.ascontiguousarray(values, POINTERS[name])
    for name, shape in outputs.items():
        arrays[name] = np.zeros(shape, POINTERS[name])

    board = new_board()
    board["seats"], board["stride"] = seats, stride
    board["max_rounds"], board["stop_early"] = game.max_rounds, stop_early
    for name, array in arrays.items():
        board[name] = array.ctypes.data
    kept = [number for number in numbers[:KEPT_PER_TABLE] if number < KEPT_PER_TABLE]
    moves = {number: _play_logged(board, number - batch.start) for number in kept}
    _play(board, len(kept), games)

    places, winners, reasons = arrays["places"], arrays["winners"], arrays["reasons"]
    scored = (winners >= 0)[:, None] & (np.arange(seats) == winners[:, None])
    scored |= (reasons == STOP_EARLY)[:, None] & (places == 1)
    again = [batch.start + int(row) for row in np.flatnonzero(reasons == FAULT)]
    records = Records(
        batch.start,
        bots=arrays["seating"],
        places=places,
        scores=scored.astype(np.float64),
        winners=winners,
        rounds=arrays["rounds"],
        reasons=[REASONS[reason] for reason in reasons.tolist()],
        moves={number: made for number, made in moves.items() if number not in again},
    )
    return records, again


def _seating(deals: Deals, batch: Batch) -> np.ndarray:
    """Games by seats: `Deals.seating` once for each deal, and its rotations all at once."""
    seats = batch.table.seats
    deal, turn = np.divmod(np.arange(batch.start, batch.stop), seats)
    firsts = [deals.seating(each * seats) for each in range(deal[0], deal[-1] + 1)]
    twice = np.tile(np.take(owners(batch.table), firsts), 2)
    seating: np.ndarray = twice[(deal - deal[0])[:, None], turn[:, None] + np.arange(seats)]
    return seating


def _play(board: np.ndarray, first: int, stop: int) -> None:
    # Numba's functions take a place for the result and one for an exception before their own
    # arguments. The kernel uses neither.
    spare = (ctypes.c_int64 * 2)()
    _kernel()(spare, spare, board.ctypes.data, first, stop)


def _play_logged(board: np.ndarray, row: int) -> list[int]:
    size = _FIRST_LOG_SIZE
    while True:
        log = np.empty(size, POINTERS["log"])
        board["log"], board["log_size"], board["logged"] = log.ctypes.data, size, 0
        _play(board, row, row + 1)
        board["log_size"] = 0
        if (size := int(board["logged"])) <= len(log):
            moves: list[int] = log[:size].tolist()
            return moves


@cache
def _kernel() -> Callable[..., int]:
    def build() -> MachineCode:
        from arena.compiled.native.building import build_kernel

        return build_kernel()

    pointer, number = ctypes.c_void_p, ctypes.c_int64
    prototype = ctypes.CFUNCTYPE(ctypes.c_int, pointer, pointer, pointer, number, number)
    return prototype(address_of("kernel", build))


def _each(bot: LoadedBot, source: BotSource) -> _CompiledBot:
    if bot not in _compiled_bots:
        try:
            _compiled_bots[bot] = _compile(bot, source)
        except Refusal as refusal:
            where = source.shown
            if owns(source, refusal.file):
                where += f"{refusal.file.removeprefix(source.path)}:{refusal.line}"
            _compiled_bots[bot] = printable(f"{where}: {clip(refusal.cause, 300)}.")
        except (Exception, SystemExit) as error:
            # Most likely from the constructor. The Python referee will make a fault of it.
            _compiled_bots[bot] = explain(error, source)
    each = _compiled_bots[bot]
    if isinstance(each, str):
        raise NotCompilable(each)
    return each


def _compile(bot: LoadedBot, source: BotSource) -> _CompiledBot:
    survey = Survey(bot, source)

    def build() -> MachineCode:
        from arena.compiled.native.building import build_bot

        return build_bot(survey)

    return _CompiledBot(address_of(survey.key, build), survey.words, survey.own_size)
