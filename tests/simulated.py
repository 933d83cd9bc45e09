"""Games between bots of known skill, drawn from the TrueSkill model, and stores that hold them."""

import math
from itertools import combinations

import numpy as np

from arena.analysis.standings import summarise
from arena.analysis.totals import Totals
from arena.games.catalog import GameSpec
from arena.plugins.source import BotSource, Entry
from arena.store.database import Store
from arena.store.description import BotNote, Description
from arena.store.run_writer import RunWriter
from arena.store.stored_run import StoredTable
from arena.tournament.records import Records
from arena.tournament.tables import Table, label_of

BETA = 25 / 6


def entry(name):
    return Entry(name, BotSource(f"/{name}.py", f"{name}.py", "0"))


def table_of(**copies):
    return StoredTable(label_of(copies, copies.values()), tuple(copies), tuple(copies.values()))


def records_of(bots, places, start=0, scores=None, rounds=None, faults=(), digests=None):
    places = np.array(places, np.uint16)
    alone = (places == 1).sum(axis=1) == 1
    return Records(
        start,
        np.array(bots, np.uint16),
        places,
        np.array((places == 1) & alone[:, None] if scores is None else scores, float),
        np.where(alone, places.argmin(axis=1), -1).astype(np.int16),
        np.array(np.ones(len(places)) if rounds is None else rounds, np.int64),
        ["finished"] * len(places),
        np.zeros(len(places), np.uint64) if digests is None else digests,
        np.zeros(len(places), np.int64),
        list(faults),
    )


def play(table, skills, games, rng, margin=0.0, shared_luck=0.0):
    """`shared_luck` is the share of a bot's variance that holds for all the games of a deal."""
    owners = np.repeat(np.arange(len(table.names)), table.copies)
    seats = table.sides
    luck = rng.normal(size=(games // seats + 1, seats))[np.arange(games) // seats]
    noise = math.sqrt(shared_luck) * luck
    noise += math.sqrt(1 - shared_luck) * rng.normal(size=(games, seats))
    shown = np.array([skills[name] for name in table.names])[owners] + BETA * noise
    places = 1 + (shown[:, None, :] > shown[:, :, None] + margin).sum(axis=2)
    turn = (np.arange(games)[:, None] + np.arange(seats)) % seats
    return records_of(owners[turn], np.take_along_axis(places, turn, axis=1))


def field(bots, gap):
    return {f"bot{index:03}": 25 + gap * (index - (bots - 1) / 2) for index in range(bots)}


def round_robin(skills, seats, games, rng, **options):
    tables = [table_of(**dict.fromkeys(names, 1)) for names in combinations(skills, seats)]
    return {table: [play(table, skills, games, rng, **options)] for table in tables}


def rate(played, method="trueskill"):
    totals = Totals(list(played), method)
    for table, batches in played.items():
        totals.add(totals.tallied(table, batches.copy))
    return totals.ratings()


def coverage(runs, bots, seats, games, method="trueskill", **options):
    """How often mu +- 1.96 sigma holds the true skill."""
    rng, skills = np.random.default_rng(1), field(bots, 1.0)
    held = []
    for _ in range(runs):
        ratings = rate(round_robin(skills, seats, games, rng, **options), method)
        held.append(abs(ratings.mu - list(skills.values())) < 1.96 * ratings.sigma)
    return float(np.mean(held))


def description_of(name, bots, /, **facts):
    usual = {"ratings": "trueskill", "rank_by": "rating", "format": "round_robin", "games": 1}
    usual |= {"trusted": True, "stop_early": False, "limits": {}, "seed": 1, "file": "cup.yaml"}
    notes = [BotNote(bot, f"{bot}.py", "0", {}) for bot in bots]
    game = GameSpec("war"), "war", 1
    return Description(facts.pop("name", name), *game, notes, **usual | facts, arena_version="0")


def write_store(folder, played, idle=(), **facts):
    names = sorted({name for table in played for name in table.names}.union(idle))
    about = description_of(folder.name, names, **facts)
    folder.mkdir(parents=True, exist_ok=True)
    with Store(folder, write=True) as store, RunWriter(store, about, [], "") as writer:
        for table, batches in played.items():
            row = writer.table(Table(tuple(map(entry, table.names)), table.copies), "")
            for records in batches:
                writer.add(row.id, records.pack())
        writer.finish()
    return folder


def results_of(folder, played, **facts):
    with Store(write_store(folder, played, **facts)) as store:
        return summarise(store.run())
