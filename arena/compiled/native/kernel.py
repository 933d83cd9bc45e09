"""The rules of WAR over a `BOARD`. They mirror `WarState`, and know no bot."""

# mypy: disable-error-code="misc, untyped-decorator"

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from arena.compiled.board import ALL_OUT, FAULT, LANES, LAST_IN, MAX_ROUNDS, STOP_EARLY
from arena.compiled.native.memory import (
    WORDS,
    board_type,
    inlined,
    no_cards,
    offset,
    size,
    up_to,
    words_at,
)
from arena.games.war import FULL_HAND, WAR_COST

LOWEST, HIGHEST = FULL_HAND[0], FULL_HAND[-1]
STILL_IN = 1 << 62
TURNS = types.int64(board_type, WORDS, types.int64, types.int64, types.int64)
"""The signature of a compiled bot. See `turns_of`."""


def turns_of(act: Any, make_self: Any, make_view: Any) -> Any:
    """A bot's part of a play or war, with its `act` inlined.

    Each bot is compiled on its own, so that the kernel need not be compiled for every table. To
    spread the cost of the call, it moves for all its seats that come next in `tied`.
    """

    @inlined
    def choose(board: Any, tied: Any, count: int, index: int, step: int, me: Any) -> Any:
        seat = tied[index]
        card = act(me, make_view((board, tied, count, index, seat, step)))
        hand = offset(board.held, seat)
        if card < LOWEST or card > HIGHEST or up_to(hand, card) == up_to(hand, card - 1):
            raise ValueError
        hand[0] -= board.single[card]
        return card

    def turns(board: Any, tied: Any, count: int, index: int, war: int) -> int:
        owner = board.owner[tied[index]]
        template, remembers = words_at(board.templates[owner]), board.own_sizes[owner] > 0
        staked, highest = board.staked[0], board.highest
        while index < count and board.owner[tied[index]] == owner:
            seat = tied[index]
            own = offset(board.memories, seat * board.stride) if remembers else template
            me = make_self((board, offset(board.generators, 2 * seat), template, own))
            card = 0
            if not war:
                card = choose(board, tied, count, index, 0, me)
                staked += board.single[card]
            elif size(offset(board.held, seat)) < WAR_COST:
                staked += board.held[seat]
                board.held[seat] = no_cards()
            else:
                for step in range(WAR_COST):
                    card = choose(board, tied, count, index, step + 1, me)
                    board.discards[WAR_COST * index + step] = card
                staked += board.hands[seat] - board.held[seat]
            board.played[index] = card
            highest = max(highest, card)
            index += 1
        board.staked[0], board.highest = staked, highest
        return index

    return turns


@intrinsic
def _take_turns(typing: Any, entry: Any, arguments: Any) -> Any:
    """Call the compiled bot at an address. Gives -1 if it raises."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        prototype = context.call_conv.get_function_type(TURNS.return_type, TURNS.args)
        function = builder.inttoptr(values[0], prototype.as_pointer())
        given = [builder.extract_value(values[1], n) for n in range(len(TURNS.args))]
        result, exception = (_slot(builder, kind.pointee) for kind in prototype.args[:2])
        status = builder.call(function, [result, exception, *given])
        raised = builder.icmp_signed("!=", status, status.type(0))
        return builder.select(raised, ir.IntType(64)(-1), builder.load(result))

    return types.int64(types.int64, types.Tuple(TURNS.args)), emit


def _slot(builder: Any, kind: Any) -> Any:
    with builder.goto_entry_block():
        return builder.alloca(kind)


@inlined
def _deal(board: Any, row: int) -> None:
    full = no_cards()
    for card in range(LOWEST, HIGHEST + 1):
        full += board.single[card]
    board.pot[0] = no_cards()
    for seat in range(board.seats):
        cell = row * board.seats + seat
        board.hands[seat] = board.held[seat] = full
        board.wins[seat] = no_cards()
        board.alive[seat], board.merits[seat] = seat, STILL_IN
        board.generators[2 * seat] = board.seeds[2 * cell] | 1
        board.generators[2 * seat + 1] = board.seeds[2 * cell + 1]
        owner = board.owner[seat] = board.seating[cell]
        template = words_at(board.templates[owner])
        for word in range(board.own_sizes[owner]):
            board.memories[seat * board.stride + word] = template[word]


@inlined
def _log(board: Any, count: int, war: int) -> None:
    """Past the end of the log it only counts, which tells the caller how much room to give."""
    for step in range(WAR_COST if war else 1):
        for index in range(count):
            if board.played[index]:
                card = board.discards[WAR_COST * index + step] if war else board.played[index]
                if board.logged < board.log_size:
                    board.log[board.logged] = card
                board.logged += 1


@inlined
def _play_round(board: Any, alive: int) -> int:
    """Gives the number of entries in `board.emptied`, or -1 after a fault."""
    tied, count, war, emptied = board.alive, alive, 0, 0
    while True:
        board.staked[0], board.highest = no_cards(), 0
        index = 0
        while index < count:
            entry = board.entries[board.owner[tied[index]]]
            index = _take_turns(entry, (board, tied, count, index, war))
            if index < 0:
                return -1
        if board.log_size:
            _log(board, count, war)
        board.pot[0] += board.staked[0]
        highest, leaders = board.highest, 0
        # Both lists grow without a branch, since no processor could predict one here.
        for index in range(count):
            seat = tied[index]
            board.hands[seat] = board.held[seat]
            board.emptied[emptied] = board.tied[leaders] = seat
            emptied += size(offset(board.held, seat)) == 0
            leaders += board.played[index] == highest
        if highest == 0:
            return emptied
        if leaders == 1:
            board.wins[board.tied[0]] += board.pot[0]
            board.pot[0] = no_cards()
            return emptied
        tied, count, war = board.tied, leaders, 1


@inlined
def _pick_up(board: Any, emptied: int, alive: int) -> int:
    """Gives the number of seats still in."""
    someone_out = False
    for index in range(emptied):
        seat = board.emptied[index]
        # A seat that ties with its last card is listed twice.
        if size(offset(board.hands, seat)) == 0:
            board.hands[seat] = board.held[seat] = board.wins[seat]
            if size(offset(board.wins, seat)) == 0:
                board.merits[seat], someone_out = board.round, True
            board.wins[seat] = no_cards()
    if not someone_out:
        return alive
    left = 0
    for index in range(alive):
        seat = board.alive[left] = board.alive[index]
        left += board.merits[seat] == STILL_IN
    return left


@inlined
def _one_bot_left(board: Any, alive: int) -> bool:
    for index in range(1, alive):
        if board.owner[board.alive[index]] != board.owner[board.alive[0]]:
            return False
    return True


@inlined
def _play_game(board: Any) -> tuple[int, int]:
    """Gives the reason why it ended, and the number of seats still in."""
    alive, board.round = board.seats, 0
    while board.round < board.max_rounds:
        board.round += 1
        emptied = _play_round(board, alive)
        if emptied < 0:
            return FAULT, alive
        before, alive = alive, _pick_up(board, emptied, alive)
        if alive < before or board.round == 1:
            if alive < 2:
                return (LAST_IN if alive else ALL_OUT), alive
            if board.stop_early and _one_bot_left(board, alive):
                return STOP_EARLY, alive
    return MAX_ROUNDS, alive


@inlined
def _record(board: Any, row: int, reason: int, alive: int) -> None:
    if reason == MAX_ROUNDS:
        for index in range(alive):
            seat = board.alive[index]
            board.held[seat] += board.wins[seat]
            cards = offset(board.held, seat)
            for card in range(1, LANES):
                board.merits[seat] += card * (up_to(cards, card) - up_to(cards, card - 1))
    for seat in range(board.seats):
        place = 1
        for other in range(board.seats):
            place += board.merits[other] > board.merits[seat]
        board.places[row * board.seats + seat] = place
    board.winners[row] = board.alive[0] if reason in (LAST_IN, STOP_EARLY) else -1
    board.rounds[row], board.reasons[row] = board.round, reason


def play_games(board: Any, first: int, stop: int) -> None:
    for row in range(first, stop):
        _deal(board, row)
        reason, alive = _play_game(board)
        _record(board, row, reason, alive)
