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
    unseen, opening = list(view.unseen), view._opening
    seen = state.hands
    wanted = [size - cards.bit_count() for size, cards in zip(view.hand_sizes, seen)]
    stories: tuple[Explanation, ...] = ()
    if opening:
        stories = explanations(opening, view.seat, view.trumps, deck_mask(view._options.deck))
    for attempt in range(_MOST_TRIES):
        rng.shuffle(unseen)
        drawn, pool = [0] * len(seen), unseen
        # After a rare opening, such as a lead by the king of trumps, few plain deals agree.
        if opening and stories and attempt >= _PLAIN_TRIES:
            drawn, pool = _arrange(rng.choice(stories), opening.leader, wanted, unseen)
            rng.shuffle(pool)
        for seat, count in enumerate(wanted):
            count -= drawn[seat].bit_count()
            drawn[seat] |= mask_of(pool[:count])
            pool = pool[count:]
        state.hands = [old | new for old, new in zip(seen, drawn)]
        state.stock = (*pool, view.shown) if view.stock and view.shown else ()
        if view.phase == "transfer" and not state.hands[view.turn] & same_ranks(state._table()):
            continue
        if not opening:
            return state
        hidden = [hand & ~state.known for hand in state.hands]
        for story in stories:
            if story.fits(hidden, opening.leader):
                lowest = [NO_TRUMP] * len(seen)
                lowest[opening.leader], lowest[view.seat] = story.lowest, opening.own_lowest
                state.lowest_dealt = tuple(lowest)
                return state
    raise ValueError("no deal agrees with this view")


def _arrange(
    story: Explanation, leader: int, wanted: list[int], unseen: list[Card]
) -> tuple[list[int], list[Card]]:
    """The cards that `story` needs in each hand, and those left over."""
    allowed = [card for card in unseen if not card._bit & (story.barred | story.held)]
    drawn = [0] * len(wanted)
    if wanted[leader]:
        drawn[leader] = story.held & mask_of(unseen)
    for seat, kept in enumerate(story.kept):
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
    if view._opening:
        state.leader, state.trails = view._opening.leader, list(view._opening.trails)
    return state
