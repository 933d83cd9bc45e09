"""Dealing the cards that a seat has not seen, in agreement with all that it has."""

from __future__ import annotations

from random import Random

from arena.games.durak.cards import Card, cards_of, deck_mask, mask_of, same_ranks
from arena.games.durak.first_lead import NO_TRUMP, Explanation, explanations
from arena.games.durak.state import DurakState
from arena.games.durak.view import DurakView

_PLAIN_TRIES = 20
_MOST_TRIES = 10_000


def sample(view: DurakView, rng: Random) -> DurakState:
    state = _public_state(view)
    if view.phase == "deal":
        return state
    unseen, clues = list(view.unseen), view._clues
    seen = state.hands
    wanted = [size - cards.bit_count() for size, cards in zip(view.hand_sizes, seen)]
    possible: tuple[Explanation, ...] = ()
    if clues:
        possible = explanations(clues, view.seat, view.trumps, deck_mask(view._options.deck))
    for attempt in range(_MOST_TRIES):
        rng.shuffle(unseen)
        drawn, pool = [0] * len(seen), unseen
        # If the lowest trump dealt was a high one, such as the king, few plain deals agree.
        if clues and possible and attempt >= _PLAIN_TRIES:
            drawn, pool = _arrange(rng.choice(possible), clues.leader, wanted, unseen)
            rng.shuffle(pool)
        for seat, count in enumerate(wanted):
            count -= drawn[seat].bit_count()
            drawn[seat] |= mask_of(pool[:count])
            pool = pool[count:]
        state.hands = [old | new for old, new in zip(seen, drawn)]
        state.stock = (*pool, view.shown) if view.stock and view.shown else ()
        if view.phase == "transfer" and not state.hands[view.turn] & same_ranks(state._table()):
            continue
        if not clues:
            return state
        hidden = [hand & ~state.known for hand in state.hands]
        for explanation in possible:
            if explanation.fits(hidden, clues.leader):
                lowest = [NO_TRUMP] * len(seen)
                lowest[clues.leader], lowest[view.seat] = explanation.lowest, clues.own_lowest
                state.lowest_dealt = tuple(lowest)
                return state
    raise ValueError("no deal agrees with this view")


def _arrange(
    explanation: Explanation, leader: int, wanted: list[int], unseen: list[Card]
) -> tuple[list[int], list[Card]]:
    """The cards that `explanation` needs in each hand, and those left over."""
    allowed = [card for card in unseen if not card._bit & (explanation.barred | explanation.held)]
    drawn = [0] * len(wanted)
    if wanted[leader]:
        drawn[leader] = explanation.held & mask_of(unseen)
    for seat, kept in enumerate(explanation.kept):
        count = max(0, min(kept, wanted[seat]) - drawn[seat].bit_count())
        drawn[seat] |= mask_of(allowed[:count])
        del allowed[:count]
    return drawn, list(cards_of(mask_of(unseen) - sum(drawn)))


def _public_state(view: DurakView) -> DurakState:
    """The state with only the cards that the view can place."""
    seats = range(len(view.hand_sizes))
    state = DurakState(view._options, len(seats))
    if view.phase == "deal":
        return state
    state.undealt, state.discards = 0, mask_of(view.discards)
    state.phase, state.trumps, state.shown = view.phase, view.trumps, view.shown
    state.turn, state.attacker, state.defender = view.turn, view.attacker, view.defender
    state.limit, state.bout, state.out_in = view.limit, view.bout, view.out_in
    state.alive = tuple([seat for seat in seats if not view.out_in[seat]])
    state.attacks = tuple([attack for attack, _ in view.table])
    state.defences = tuple([defence for _, defence in view.table if defence])
    state.hands = [mask_of(cards) for cards in view.known]
    state.known = sum(state.hands) | state.discards | state._table()
    state.known |= view.shown._bit if view.shown else 0
    state.hands[view.seat] = mask_of(view.hand)
    state.recent = [view.recent] * len(seats)
    for index, (seat, _) in enumerate(view.recent, 1):
        state.recent[seat] = view.recent[index:]
    if view._clues:
        state.leader, state.trails = view._clues.leader, list(view._clues.trails)
    return state
