"""Playing a batch in the kernel."""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from arena.compiled import NotCompilable
from arena.compiled.analysis import BotAnalysis, Refusal, owns
from arena.compiled.cache import MachineCode, address_of
from arena.compiled.kernel_state import FAULT, POINTERS, REASONS, STOP_EARLY, new_state
from arena.games.interface import Game
from arena.games.library import as_in_the_workspace, is_in_a_library
from arena.games.war import War
from arena.plugins.explaining import explain
from arena.plugins.loading import LoadedBot
from arena.plugins.source import BotSource
from arena.text import clip, printable
from arena.tournament.deals import Deals, owners
from arena.tournament.moves import SMALL_NUMBERS, KeptMoves, digest_of
from arena.tournament.openings import Openings
from arena.tournament.records import KEPT_PER_TABLE, Records
from arena.tournament.tables import Batch

_FIRST_LOG_SIZE = 1 << 19


class _CompiledBot(NamedTuple):
    entry: int
    words: np.ndarray
    own_size: int


_by_bot: WeakKeyDictionary[LoadedBot, dict[bool, _CompiledBot | str]] = WeakKeyDictionary()
"""For each bot, with openings and without: its compiled form, or the reason why it has none."""


def play_batch(
    game: Game,
    batch: Batch,
    bots: Sequence[LoadedBot],
    seed: int,
    stop_early: bool,
    keep_moves: bool,
    openings: Openings | None,
) -> tuple[Records, list[int]]:
    """As `play_compiled`, but only a failure that is one bot's own becomes `NotCompilable`."""
    assert isinstance(game, War)
    table, games, seats = batch.table, len(batch), batch.table.sides
    game._require_seats(seats)
    compiled_bots = [
        _compiled_bot(bot, entry.source, openings is not None)
        for bot, entry in zip(bots, table.bots, strict=True)
    ]
    deals, numbers = Deals(seed, table), range(batch.start, batch.stop)
    stride = max(bot.own_size for bot in compiled_bots)
    inputs = {
        "entries": [bot.entry for bot in compiled_bots],
        "templates": [bot.words.ctypes.data for bot in compiled_bots],
        "own_sizes": [bot.own_size for bot in compiled_bots],
        "seating": _seating(deals, batch),
        "seeds": np.frombuffer(b"".join(map(deals.seat_seed_bytes, numbers)), "<i8"),
    }
    opening_lengths = np.zeros(games, np.int64)
    if openings:
        *cards_and_starts, opening_lengths = _openings(game, openings, deals, batch)
        inputs["opening_cards"], inputs["opening_starts"] = cards_and_starts
    outputs: dict[str, tuple[int, ...]] = {"places": (games, seats), "memories": (seats, stride)}
    outputs |= dict.fromkeys(("winners", "rounds", "reasons", "log_ends"), (games,))
    arrays: dict[str, np.ndarray] = {}
    for name, values in inputs.items():
        arrays[name] = np.ascontiguousarray(values, POINTERS[name])
    for name, shape in outputs.items():
        arrays[name] = np.zeros(shape, POINTERS[name])

    state = new_state()
    state["seats"], state["stride"] = seats, stride
    state["max_rounds"], state["stop_early"] = game.max_rounds, stop_early
    state["opening_rounds"] = opening_lengths.max()  # no opening has more rounds than moves
    for name, array in arrays.items():
        state[name] = array.ctypes.data
    digests, kept = [], {}
    for number, moves in enumerate(_play(state, arrays["log_ends"]), batch.start):
        digests.append(digest_of(moves))
        if keep_moves or number < KEPT_PER_TABLE:
            kept[number] = moves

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
        digests=np.array(digests, np.uint64),
        openings=opening_lengths,
        moves=KeptMoves(kept),
        has_roles=table.has_roles,
    )
    for number in again:
        records.moves.encoded.pop(number, None)
    return records, again


def _seating(deals: Deals, batch: Batch) -> np.ndarray:
    """Games by seats: `Deals.seating` once for each deal, and its rotations all at once."""
    seats, rotations = deals.seats, deals.rotations
    deal, turn = np.divmod(np.arange(batch.start, batch.stop), rotations)
    firsts = [deals.seating(number * rotations) for number in range(deal[0], deal[-1] + 1)]
    twice = np.tile(np.take(owners(batch.table), firsts), 2)
    seating: np.ndarray = twice[(deal - deal[0])[:, None], turn[:, None] + np.arange(seats)]
    return seating


def _openings(
    game: Game, openings: Openings, deals: Deals, batch: Batch
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The kernel's `opening_cards` and `opening_starts`, and each game's number of such moves."""
    seats = batch.table.sides
    deal_of = np.arange(batch.start, batch.stop) // deals.rotations
    cards: list[int] = []
    starts, lengths = [], []
    for deal in range(deal_of[0], deal_of[-1] + 1):
        opening = openings.of_deal(game, deals, deal)
        by_seat: dict[int | None, list[int]] = {seat: [] for seat in range(seats)}
        for seat, card in zip(opening.seats, opening.moves):
            by_seat[seat].append(card)
        for own in by_seat.values():
            starts.append(len(cards))
            cards += [*own, 0]
        lengths.append(len(opening.moves))
    rows = deal_of - deal_of[0]
    return np.array(cards), np.reshape(starts, (-1, seats))[rows], np.array(lengths)[rows]


def _play(state: np.ndarray, log_ends: np.ndarray) -> Iterator[bytes]:
    """Play all the games, and give each one's moves as `encode_moves` would."""
    # Numba's functions take a place for the result and one for an exception before their own
    # arguments. The kernel uses neither.
    spare = (ctypes.c_int64 * 2)()
    log, row = np.empty(_FIRST_LOG_SIZE, POINTERS["log"]), 0
    while row < len(log_ends):
        state["log"], state["log_size"], state["logged"] = log.ctypes.data, len(log), 0
        _kernel()(spare, spare, state.ctypes.data, row, len(log_ends))
        logged = log.data
        for start, end in pairwise([0, *log_ends[row : int(state["next_row"])].tolist()]):
            if end > len(log):  # this game is played again, with room enough
                log = np.empty(2 * end, POINTERS["log"])
                break
            yield SMALL_NUMBERS + logged[start:end]
            row += 1


@cache
def _kernel() -> Callable[..., int]:
    def build() -> MachineCode:
        from arena.compiled.native.building import build_kernel

        return build_kernel()

    pointer, number = ctypes.c_void_p, ctypes.c_int64
    prototype = ctypes.CFUNCTYPE(ctypes.c_int, pointer, pointer, pointer, number, number)
    return prototype(address_of("kernel", build))


def _compiled_bot(bot: LoadedBot, source: BotSource, openings: bool) -> _CompiledBot:
    forms = _by_bot.setdefault(bot, {})
    if openings not in forms:
        try:
            forms[openings] = _compile(bot, source, openings)
        except Refusal as refusal:
            where = source.shown
            if is_in_a_library(refusal.file):
                where += f", in {as_in_the_workspace(refusal.file)}:{refusal.line}"
            elif owns(source, refusal.file):
                where += f"{refusal.file.removeprefix(source.path)}:{refusal.line}"
            forms[openings] = printable(f"{where}: {clip(refusal.cause, 300)}.")
    known = forms[openings]
    if isinstance(known, str):
        raise NotCompilable(known)
    return known


def _compile(bot: LoadedBot, source: BotSource, openings: bool) -> _CompiledBot | str:
    try:
        analysis = BotAnalysis(bot, source)
    except Refusal:
        raise
    except (Exception, SystemExit) as error:
        # Most likely from the constructor. The Python referee will make a fault of it.
        return explain(error, source)
    # The kernel goes first, so that a broken toolchain is not blamed on each bot in turn.
    _kernel()

    def build() -> MachineCode:
        from arena.compiled.native.building import build_bot

        return build_bot(analysis, openings)

    address = address_of(f"{analysis.key} {openings}", build)
    return _CompiledBot(address, analysis.words, analysis.own_size)
