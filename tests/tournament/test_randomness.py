import copy
import pickle
from collections import Counter
from itertools import islice, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

from arena.plugins.source import BotSource, Entry
from arena.rng import Rng, seeded
from arena.tournament.deals import Deals
from arena.tournament.tables import Batch, Table, table_hash


def table(*names):
    return Table.of(Entry(name, BotSource("", "", "")) for name in names)


def test_successive_draws_are_uniform_and_independent():
    rng = seeded(1)
    pairs = Counter(
        (rng.choice("abcdef"), rng.randrange(7), int(rng.random() * 3)) for _ in range(30_000)
    )
    assert len(pairs) == 126
    assert chisquare(list(pairs.values())).pvalue > 0.001


def test_a_generator_has_the_methods_of_random_and_copies_whole():
    rng = seeded("a")
    rng.gauss()

    def draws(r):
        return (
            r.sample(range(50), 5),
            r.gauss(),
            r.getrandbits(200),
            r.randrange(10**30),
            r.randbytes(3),
        )

    assert draws(copy.deepcopy(rng)) == draws(pickle.loads(pickle.dumps(rng))) == draws(rng)
    with pytest.raises(IndexError):
        rng.choice([])


def test_each_deal_is_played_in_every_rotation_and_orders_vary():
    deals = Deals(7, table(*"abcd"))
    orders = set()
    for deal in range(60):
        games = range(4 * deal, 4 * deal + 4)
        seatings = [deals.seating(number) for number in games]
        assert all(sorted(column) == [0, 1, 2, 3] for column in zip(*seatings))
        assert len({tuple(islice(deals.chance(number), 50)) for number in games}) == 1
        orders |= {tuple(seating) for seating in seatings}
    assert len(orders) == 24


def test_streams_differ_by_seed_table_game_and_seat():
    first = {
        Rng(Deals(seed, table(*names)).seat_seeds(number)[seat]).random()
        for seed in (1, 2)
        for names in ("ab", "ac")
        for number in (0, 1)
        for seat in (0, 1)
    }
    assert len(first) == 16


def test_the_tables_of_120_bots_have_different_ids():
    labels = [f"bot{a} bot{b}" for a in range(120) for b in range(a)]
    assert len(set(map(table_hash, labels))) == len(labels)


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(1, 300), st.integers(0, 3000), st.integers(1, 3000))
def test_batches_tile_a_range_at_edges_that_do_not_depend_on_it(size, start, length):
    at = table("a", "b")
    parts = list(Batch(at, start, start + length).split(size))
    assert (parts[0].start, parts[-1].stop) == (start, start + length)
    assert all(a.stop == b.start for a, b in pairwise(parts))
    edges = {part.start for part in Batch(at, 0, 6000).split(size)}
    assert {part.start for part in parts[1:]} == {e for e in edges if start < e < start + length}
