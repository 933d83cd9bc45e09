"""Any stored game with its moves: those that were kept, or else by playing it again."""

import shlex
from dataclasses import replace
from pathlib import Path

from arena.errors import ArenaError
from arena.files import folder_for_bots
from arena.plugins.interleaving import Interleaving
from arena.plugins.limits import Limits
from arena.plugins.source import BotSource, Entry
from arena.replays.played import Played
from arena.replays.replay import Replay, entry_now
from arena.store.database import Store
from arena.store.game_ids import read_game_id, runs_by_game
from arena.store.location import open_results
from arena.store.sources import has_source, restore_source
from arena.text import ranges
from arena.tournament.model import Tournament
from arena.tournament.moves import NO_DIGEST
from arena.tournament.records import FAULT_RULES, FORFEITS, Records
from arena.tournament.tables import Batch, Table


def fetch(name: str, game_id: str, workspace: Path, run: int | None = None) -> Replay:
    """With no `run`, it is from the usual one, or else from the last that has such a game."""
    with open_results(name, workspace) as store:
        replay, records = stored_replay(store, game_id, workspace, run)
        return replay if has_its_moves(replay, records) else _played_again(store, replay, records)


def stored_replay(
    store: Store, game_id: str, workspace: Path, run: int | None
) -> tuple[Replay, Records]:
    """With the batch that it is in."""
    label, number = read_game_id(store, game_id)
    chosen, remarks = _choose_run(store, game_id, runs_by_game(store, label, number), run)
    stored_run = store.run(chosen)
    table = next(table for table in stored_run.tables() if table.label == label)
    records = stored_run.batch_of(table, number)
    assert records
    about, game = stored_run.description, stored_run.rules()
    stored = Played.of(table, records, number, records.moves.get(number, ()))
    seed = store.seed_of(about)
    return Replay(workspace, about, store.folder, game, seed, stored, [], remarks), records


def has_its_moves(replay: Replay, among: Records) -> bool:
    played = replay.played
    had_none = played.outcome.reason in FORFEITS and not any(f.move for f in played.faults)
    return played.number in among.moves or had_none


def _choose_run(
    store: Store, game_id: str, games: list[set[int]], asked: int | None
) -> tuple[int, list[str]]:
    """The run to show, and what to say of the others. `games` is as from `runs_by_game`."""
    wanted = store.usual_run() if asked is None else store.description(asked).run
    having = sorted(set().union(*games))
    if not having:
        raise ArenaError(
            f'{store.folder} has no game "{game_id}". The ids are in faults.csv and in: '
            f"arena export {shlex.quote(store.description(wanted).name)}"
        )
    if asked is not None and asked not in having:
        raise ArenaError(f'run {asked} has no game "{game_id}". It is in {ranges(having, "run")}.')
    chosen, remarks = wanted if wanted in having else having[-1], []
    if chosen != wanted:
        remarks.append(f"Run {wanted} has no game with this id, so this is from run {chosen}.")
    others = sorted(run for runs in games if chosen not in runs for run in runs)
    if others and asked is None:
        remarks.append(
            f"This is run {chosen}'s game. In {ranges(others, 'run')} this id is another game: "
            "to see it, add --run N."
        )
    return chosen, remarks


def _played_again(store: Store, replay: Replay, among: Records) -> Replay:
    """`among` is the batch that the game was stored in."""
    stored = replay.played
    with folder_for_bots() as folder:
        found = [_entry_then(store, replay, name, folder) for name in stored.table.names]
        bots = tuple(replay.seated(entry) for entry, _ in found)
        notes: list[str] = []
        records = _play(
            replay, Table(bots, stored.table.copies, stored.table.deal_key), among, notes
        )
    again = Played.of(stored.table, records, stored.number, records.moves[stored.number])
    notes += [
        f"{entry.source.shown} has changed since the run, and plays here as it is now."
        for entry, changed in found
        if changed
    ]
    faults = [[fault[:3] for fault in played.faults] for played in (stored, again)]
    edited = any(changed for _, changed in found)
    digest, digest_now = (int(r.digests[stored.number - r.start]) for r in (among, records))
    if again.outcome != stored.outcome or faults[0] != faults[1]:
        notes.append(_difference(replay, "result differs from the stored one", edited))
    elif digest not in (NO_DIGEST, digest_now):
        notes.append(_difference(replay, "moves differ from those that were played", edited))
    return replace(replay, played=again, notes=notes)


def _entry_then(store: Store, replay: Replay, name: str, folder: Path) -> tuple[Entry, bool]:
    """The bot as the run had it, if the store has its files; and whether it is another."""
    note = replay.about.bot(name)
    if not has_source(store.db, note.digest):
        return entry_now(replay, name)
    restore_source(store.db, note.digest, path := folder / name / Path(note.shown).name)
    return Entry(name, BotSource(str(path), note.shown, note.digest), note.params), False


def _play(replay: Replay, table: Table, among: Records, notes: list[str]) -> Records:
    from arena.running.session import Session
    from arena.workers.pool import open_pool

    about, number = replay.about, replay.played.number
    tournament = Tournament(
        replay.workspace,
        about.name,
        replay.game,
        table.bots,
        seats=among.bots.shape[1],
        limits=Limits(**about.limits),
        trusted=about.trusted,
        stop_early=about.stop_early,
        games_at_once=about.games_at_once,
        openings=about.openings,
    )
    with open_pool(replay.workspace, 1) as pool:
        session = Session(pool, tournament, replay.seed, notify=notes.append)
        screened = session.screen(table.bots, tournament.seats, with_trial=False)
        session.given_up, session.without_finish = about.given_up, set(about.without_finish)
        whole = not among.divisible
        for entry in table.bots if among.fault_rules < FAULT_RULES else ():
            # Such a batch was interleaved whatever its bots were like, and repeats only that way.
            whole |= screened[entry.name].interleaving.mixes_games
            session.assume(entry, Interleaving())
        batch = Batch(table, among.start, among.stop) if whole else Batch(table, number, number + 1)
        ((_, packed),) = session.play([batch], keep_moves=True)
    return packed.unpack()


def _difference(replay: Replay, how: str, edited: bool) -> str:
    stored = replay.played
    sentences = [
        f"Played again from its seed, this game's {how}.",
        f"Stored: {stored.verdict(replay.game)}",
        *(f"Seat {f.seat} faulted ({f.kind}): {f.detail}." for f in stored.faults[:3]),
    ]
    if not edited:
        sentences.append(
            "A game repeats only if its bots draw on self.rng alone, keep nothing between games "
            "and stay well inside the limits. With `moves: all`, a run keeps every game's moves."
        )
    return " ".join(sentences)
