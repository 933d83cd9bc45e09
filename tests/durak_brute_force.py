"""Durak endgames by exhaustive analysis of the game's own states, with no pruning."""

from arena import load_game


def small_endgame(rng, most_cards, transfer):
    """Few ranks, so that throw-ins and transfers are common, and a few moves into the bout."""
    game = load_game("durak", transfer=transfer)
    ranks = rng.sample(range(6, 15), rng.randint(2, 5))
    deck = [card for card in game.start().pieces() if card.rank in ranks]
    cards = rng.sample(deck, min(len(deck), rng.randint(3, most_cards)))
    cut = rng.randint(1, len(cards) - 1)
    state = game.position([cards[:cut], cards[cut:]], rng.choice("CDHS"), attacker=rng.randrange(2))
    for _ in range(rng.randrange(4)):
        after = state.copy()
        after.apply(rng.choice(after.legal_actions(after.turn)))
        state = after if after.movers() else state
    return state


def situation(state):
    table = state.attacks, state.defences, state.limit
    return tuple(state.hands), table, state.phase, state.turn, state.attacker


def action_values(start):
    """The mover's score after each action if it never forfeits, with endless play a draw."""
    seat, graph, values, stack = start.turn, {}, {}, [start]
    found = {situation(start)}
    while stack:
        state = stack.pop()
        if outcome := state.outcome():
            values[situation(state)] = outcome.scores[seat]
            continue
        own, children = state.turn == seat, {}
        for action in (
            ["pass"] if own and state.phase == "settle" else state.legal_actions(state.turn)
        ):
            child = state.copy()
            child.apply(action)
            children[action] = key = situation(child)
            if key not in found:
                found.add(key)
                stack.append(child)
        graph[situation(state)] = max if own else min, children
    values = spread(graph, values)
    return {action: values[key] for action, key in graph[situation(start)][1].items()}


def spread(graph, ends):
    """From all draws, wins and losses spread back from the ends until nothing changes."""
    values = ends | dict.fromkeys(graph, 0)
    changed = True
    while changed:
        changed = False
        for key, (best, children) in reversed(graph.items()):
            value = best([values[child] for child in children.values()])
            changed |= value != values[key]
            values[key] = value
    return values
