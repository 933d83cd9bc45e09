"""Dealing and playing Durak, for its tests."""

from arena import load_game

VARIANTS = [
    (deck, transfer, seats)
    for deck in (24, 36, 52)
    for transfer in (False, True)
    for seats in range(2, min(6, deck // 6) + 1)
]


def position(*hands, trumps="C", stock="", attacker=0, known="", **options):
    return load_game("durak", **options).position(hands, trumps, stock, attacker, known)


def play(state, script):
    """Apply moves written as "0:7H 1:take", checking whose turn each is."""
    for move in script.split():
        seat, action = move.split(":")
        assert state.movers() == (int(seat),), f"before {move}:\n{state}"
        state.apply(action)
    return state


def stacked(game, seats, top):
    """A deal with the given cards first, and the rest in ascending order."""
    state = game.start(seats)
    for card in top:
        state.apply(card)
    while chances := state.chances():
        state.apply(chances[0][0])
    return state


def dealt(game, seats, rng):
    deck = list(game.start(seats).pieces())
    rng.shuffle(deck)
    return stacked(game, seats, deck)


def to_move(state):
    return state.view(state.movers()[0])


def sensible(view, rng):
    """Mostly the cheapest card, so that games are short, and sometimes anything at all."""
    if rng.random() < 0.25:
        return rng.choice(view.legal_actions)
    return (view.playable or view.legal_actions)[0]


def hand(state, seat):
    return " ".join(state.view(seat).hand)
