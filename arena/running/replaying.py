"""Any stored game with its moves: those that were kept, or else by playing it again."""

from dataclasses import replace
from pathlib import Path

from arena.plugins.interleaving import Interleaving
from arena.plugins.limits import Limits
from arena.referee.verdicts import FORFEITS
from arena.replays.narration import verdict
from arena.replays.played import Played, rules_of
from arena.replays.replay import Replay, entry_now, seed_of
from arena.store.database import Store
from arena.store.location import results_folder
from arena.tournament.model import Tournament
from arena.tournament.records import FAULT_RULES, Records
from arena.tournament.tables import Batch, Table


def fetch(name: str, game_id: str, workspace: Path) -> Replay:
    with Store(results_folder(name, workspace)) as store:
        about = store.description()
        table, records, number = store.find_game(game_id)
        stored = Played.of(table, records, number, records.moves.get(number, ()))
        replay = Replay(workspace, about, store.folder, rules_of(about), stored, [])
    before_any_move = not any(fault.move for fault in stored.faults)
    if number in records.moves or (stored.outcome.reason in FORFEITS and before_any_move):
        return replay
    return _played_again(replay, records)


def _played_again(replay: Replay, among: Records) -> Replay:
    """`among` is the batch that the game was stored in."""
    from arena.running.session import Session
    from arena.workers.pool import open_pool

    about, stored = replay.about, replay.played
    found = [entry_now(replay, name) for name in stored.table.names]
    table = Table(tuple(entry for entry, _ in found), stored.table.copies)
    tournament = Tournament(
        replay.workspace,
        about.name,
        replay.game,
        table.bots,
        limits=Limits(**about.limits),
        trusted=about.trusted,
        stop_early=about.stop_early,
        games_at_once=about.games_at_once,
    )
    notes: list[str] = []
    with open_pool(replay.workspace, 1) as pool:
        session = Session(pool, tournament, seed_of(replay), notify=notes.append)
        screened = session.screen(table.bots, table.seats, with_trial=False)
        session.given_up, session.without_finish = about.given_up, set(about.without_finish)
        whole = not among.divisible
        for entry in table.bots if among.fault_rules < FAULT_RULES else ():
            # Such a batch was interleaved whatever its bots were like, and repeats only that way.
            whole |= screened[entry.name].interleaving.mixes_games
            session.assume(entry, Interleaving())
        batch = Batch(table, among.start, among.stop)
        if not whole:
            batch = Batch(table, stored.number, stored.number + 1)
        ((_, packed),) = session.play([batch], keep_moves=True)
    records = packed.unpack()
    again = Played.of(stored.table, records, stored.number, records.moves[stored.number])
    notes += [
        f"{entry.source.shown} has changed since the run, and plays here as it is now."
        for entry, changed in found
        if changed
    ]
    faults = [[fault[:3] for fault in played.faults] for played in (stored, again)]
    if again.outcome != stored.outcome or faults[0] != faults[1]:
        notes.append(_difference(stored, any(changed for _, changed in found)))
    return replace(replay, played=again, notes=notes)


def _difference(stored: Played, edited: bool) -> str:
    sentences = [
        "Played again from its seed, this game's result differs from the stored one.",
        f"Stored: {verdict(stored.outcome, stored.names)}",
        *(f"Seat {f.seat} faulted ({f.kind}): {f.detail}." for f in stored.faults[:3]),
    ]
    if not edited:
        sentences.append(
            "A game repeats only if its bots draw on self.rng alone, keep nothing between games "
            "and stay well inside the limits."
        )
    return " ".join(sentences)
