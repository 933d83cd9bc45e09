"""One game between a person and sandboxed bots."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from arena.errors import ArenaError
from arena.files import folder_for_bots
from arena.games.conformance import require_playable, warning_about
from arena.games.interface import Game
from arena.games.sides import one_seat_each, role_names, sides_of
from arena.players.cache import PlayerCache
from arena.players.capacity import allow_all_files
from arena.players.player import Player, PlayerLost
from arena.plugins.finding import BotFinder
from arena.plugins.interleaving import Interleaving
from arena.plugins.limits import Limits
from arena.plugins.snapshots import snapshot
from arena.plugins.source import Entry
from arena.referee.game_in_progress import GameInProgress
from arena.referee.one_game import finish_game, play_turns
from arena.referee.referee import Findings, Referee
from arena.replays.narration import ending, seating
from arena.running.person import Person
from arena.text import counted
from arena.tournament.deals import Deals, owners
from arena.tournament.tables import Batch, Table

_PERSON = "(you)"
"""No bot can have this name."""


def play_in_person(
    workspace: Path,
    game: Game,
    bots: Sequence[str],
    seat: int,
    seed: int | None,
    read: Callable[[str], str],
    write: Callable[[str], None],
) -> None:
    """Raises `Left` if the person does not see the game out."""
    seats = len(bots) + 1
    if not game.min_seats <= seats <= game.max_seats:
        low, high = game.min_seats - 1, game.max_seats - 1
        wanted = f"{'' if low == high else f'{low} to '}{counted(high, 'bot')}"
        raise ArenaError(f"{game.name} takes you and {wanted}, not {len(bots)}.")
    if not 0 <= seat < seats:
        raise ArenaError(f"this game has seats 0 to {seats - 1}, not {seat}.")
    require_playable(game, seats)
    entries = _entries(BotFinder(game.name, workspace), bots)
    seed = secrets.randbits(128) if seed is None else seed
    allow_all_files()
    with folder_for_bots() as folder, closing(PlayerCache(folder, workspace)) as players:
        copies = [snapshot(entry, folder) for entry in entries]
        seated = [*copies[:seat], Entry(_PERSON, copies[0].source), *copies[seat:]]
        sides = sides_of(game, seats)
        table = Table.of(_fixed(seated) if sides.has_teams or role_names(game, seats) else seated)

        def player_for(entry: Entry, copy: int, at: int, alone: bool) -> Player | None:
            if entry.name == _PERSON:
                return None
            player = players.get(game, Limits(), False, entry, copy, at)
            try:
                player.load()
            except PlayerLost as lost:
                raise ArenaError(f"{entry.name} could not load: {lost}") from None
            return player

        # A process for each seat suits any bot, and costs little for one game.
        findings = Findings({entry.name: Interleaving(1, draws=True) for entry in copies})
        number, names = _rotation(table, seed, seat)
        if warning := warning_about(game, seats):
            write(f"warning: {warning}")
        write(f"{game.name}. {seating(game, sides, names)} Type quit to leave.")
        # Each seat has a bot of its own here, the person's partners too.
        batch = Batch(table, number, number + 1)
        referee = Referee(game, one_seat_each(seats), batch, seed, player_for, findings)
        played = referee.deal(number, GameInProgress)
        played.sides = sides
        person = Person(played, names, seat, read, write)
        turns = play_turns(played, callers=[seat])
        with suppress(StopIteration):
            next(turns)
            while True:
                turns.send(person.choose())
        finish_game(played)
        for lack in dict.fromkeys(lack for p in players.in_use for lack in p.missing_protections):
            write(f"This system lacks {lack}.")
    person.catch_up()
    # Only now: the message of an illegal move gives away that bot's hand.
    faults = [
        (at, f.kind, f.detail) for at, f in sorted(played.faults.items()) if at in played.faulted_at
    ]
    assert played.outcome
    write("\n" + ending(game, sides, names, played.outcome, faults, played.state))


def _entries(finder: BotFinder, bots: Sequence[str]) -> list[Entry]:
    entries = [finder.find_or_read(bot) for bot in bots]
    first: dict[str, Entry] = {}
    for entry in entries:
        if (other := first.setdefault(entry.name, entry)).source.path != entry.source.path:
            both = f"{other.source.shown} and {entry.source.shown}"
            raise ArenaError(f"{both} have the same name. Rename one.")
    return entries


def _fixed(seated: Sequence[Entry]) -> list[Entry]:
    """The entries, each bound to the seats that it has in this order."""
    return [
        replace(entry, sides=tuple(at for at, e in enumerate(seated) if e.name == entry.name))
        for entry in seated
    ]


def _rotation(table: Table, seed: int, seat: int) -> tuple[int, list[str]]:
    """The game of the first deal that has the person in this seat, and its names by seat."""
    deals, copies = Deals(seed, table), [table.bots[bot].name for bot in owners(table)]
    number = (deals.seating(0).index(copies.index(_PERSON)) - seat) % table.rotations
    names = [copies[copy] for copy in deals.seating(number)]
    return number, ["you" if name == _PERSON else name for name in names]
