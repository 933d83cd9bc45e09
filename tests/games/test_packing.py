"""Each game's packing against its rules, and the check that compares the two."""

import copy
import marshal
import pickle
from random import Random

import pytest
from workspaces import ROOT

from arena import load_game
from arena.games.conformance import check_game
from arena.games.matrix import MatrixPacking
from arena.games.packing import Packing, apply_if_legal, packing_of
from arena.games.tree import TreePacking
from arena.games.war import WarPacking, packed_state
from arena.games.war.packed_state import PackedWarState
from arena.games.war.packed_view import PackedWarView

FILES = ROOT / "tournaments" / "games"
WAR = load_game("war", max_rounds=120)
DILEMMA = load_game(FILES / "prisoners_dilemma.yaml", rounds=6)
KUHN = load_game(FILES / "kuhn.yaml")
TABLES = [
    *[(WAR, seats) for seats in (2, 3, 11)],
    (load_game("war", max_rounds=1), 4),
    (load_game("war", max_rounds=4), 300),
    (load_game("durak", deck=24, transfer=True), 3),
    (load_game("pig", goal=10), 2),
    (DILEMMA, 2),
    (load_game(FILES / "prisoners_dilemma.yaml", rounds=9, noise=0.3, end_chance=0.1), 2),
    (KUHN, 2),
]


def sent(packing, packed):
    form = marshal if packing.marshals else pickle
    return list(
        packing.unbundle(form.loads(form.dumps(packing.bundle(packed))), range(len(packed)))
    )


def assert_same_view(view, plain):
    assert (view, hash(view), repr(view)) == (plain, hash(plain), repr(plain))
    assert view.encode() == plain.encode()
    assert view.sample(Random(1)).key() == plain.sample(Random(1)).key()
    assert pickle.loads(pickle.dumps(view)) == copy.deepcopy(view) == plain


@pytest.mark.parametrize(("game", "seats"), TABLES, ids=lambda value: getattr(value, "name", None))
@pytest.mark.parametrize("seed", range(3))
def test_packed_play_agrees_with_the_rules_move_for_move(game, seats, seed):
    rng, packing = Random(seed), packing_of(game)
    plain, packed = game.start(seats), packing.start(seats)
    anything = [*game.all_actions(seats), None, 0, "2", (2,)]
    while plain.outcome() is None:
        movers = plain.movers()
        assert (packed.movers(), packed.standing()) == (movers, plain.standing())
        if not movers:
            action = rng.choice(plain.chances())[0]
            plain.apply(action)
            packed.apply(action)
            continue
        at, views = rng.randrange(len(movers)), packing.packed_views(packed, packed.movers())
        for arrived in (list(packing.unpack(views)), sent(packing, views)):
            assert_same_view(arrived[at], plain.view(movers[at]))
        actions = [rng.choice(plain.legal_actions(seat)) for seat in movers]
        if rng.random() < 0.3:
            actions[at] = rng.choice(anything)
        assert packing.apply_if_legal(packed, movers, list(actions)) == apply_if_legal(
            plain, movers, actions
        )
    assert packed.outcome() == plain.outcome()


@pytest.mark.parametrize("seats_each", [1, 3])
def test_one_bundle_carries_the_views_of_many_games(seats_each):
    rng, packing, views, expected = Random(0), packing_of(WAR), [], []
    for turns in range(20):
        seats = rng.randint(3, 6)
        plain, packed = WAR.start(seats), packing.start(seats)
        for _ in range(turns):
            actions = [rng.choice(plain.legal_actions(seat)) for seat in plain.movers()]
            plain.apply(*actions)
            packed.apply(*actions)
        views += packing.packed_views(packed, packed.movers())[:seats_each]
        expected += map(plain.view, plain.movers()[:seats_each])
    assert sent(packing, views) == expected


def test_a_bots_error_names_the_public_class():
    with pytest.raises(AttributeError, match="'WarView' object has no attribute 'cards'"):
        _ = packing_of(WAR).start(2).view(0).cards


@pytest.mark.parametrize("game", [WAR, DILEMMA, KUHN, load_game("durak")], ids=lambda g: g.name)
def test_a_subclass_of_a_built_in_game_gets_the_plain_packing(game):
    mine = object.__new__(type("Mine", (type(game),), {}))
    assert type(packing_of(game)) is not Packing
    assert type(packing_of(mine)) is Packing


NO_TWOS = """
from arena.games.war import War, WarState

class NoTwosState(WarState):
    def legal_actions(self, seat):
        legal = super().legal_actions(seat)
        return tuple(card for card in legal if card != 2) or legal

class NoTwos(War):
    def start(self, seats=2):
        return NoTwosState([[2, 3, 4]] * seats, [[]] * seats, [], self.max_rounds)
"""


@pytest.mark.parametrize("trusted", [True, False])
def test_the_referee_plays_a_subclass_by_its_own_rules(space, tmp_path, trusted):
    (tmp_path / "no_twos.py").write_text(NO_TWOS)
    game = str(tmp_path / "no_twos.py")
    keys = {"format": "lineup", "lineup": {"uniform": 2}, "trusted": trusted}
    records, _ = space.batch(game=game, games=2, **keys)
    assert not records.faults
    assert {card for moves in records.moves.values() for card in moves[:2]} <= {3, 4}


def wrapped(owner, name, change):
    """An attribute to patch, with `change(original, *arguments)` in its place."""
    original = getattr(owner, name)
    return owner, name, staticmethod(lambda *arguments: change(original, *arguments))


def loses_a_card(apply, state, movers, actions):
    if not (legal := apply(state, movers, actions)):
        state.piles[state.fighters[0]] = state.piles[state.fighters[0]][1:]
    return legal


def pays_twice(apply, state, movers, actions):
    return apply(state, movers, actions) and (not state.moving or apply(state, movers, actions))


BREAKAGES = [
    ("must refuse", WAR, wrapped(WarPacking, "apply_if_legal", lambda f, *a: f(*a) or True)),
    ("change nothing", WAR, wrapped(WarPacking, "apply_if_legal", loses_a_card)),
    ("which the rules allow", WAR, wrapped(WarPacking, "apply_if_legal", lambda *_: False)),
    ("packed", WAR, (packed_state, "WAR_COST", 3)),
    ("standing() is", WAR, (PackedWarState, "standing", lambda state: None)),
    ("each mover", WAR, wrapped(WarPacking, "packed_views", lambda f, *a: f(*a)[::-1])),
    ("in pot", WAR, (PackedWarView, "pot", ())),
    ("is not equal", WAR, (PackedWarView, "__eq__", lambda view, other: False)),
    ("another hash", WAR, (PackedWarView, "__hash__", tuple.__hash__)),
    ("round and scores", DILEMMA, wrapped(MatrixPacking, "apply_if_legal", pays_twice)),
    ("each mover", KUHN, wrapped(TreePacking, "packed_views", lambda *_: [])),
    ("cannot be sent", KUHN, (TreePacking, "bundle", lambda self, packed: object())),
]


@pytest.mark.parametrize(("says", "game", "patch"), BREAKAGES, ids=[each[0] for each in BREAKAGES])
def test_conformance_finds_a_broken_packing(monkeypatch, says, game, patch):
    monkeypatch.setattr(*patch)
    problems = check_game(game, 2, playouts=3)
    assert any(says in problem for problem in problems), problems
