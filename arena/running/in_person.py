"""One game between a person and sandboxed bots."""

import secrets
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from arena.errors import ArenaError
from arena.files import folder_for_bots
from arena.games.conformance import require_playable
from arena.games.interface import Game
from arena.players.cache import PlayerCache
from arena.players.player import Player, PlayerLost
from arena.players.process import Confinement
from arena.plugins.finding import BotFinder
from arena.plugins.limits import Limits
from arena.plugins.snapshots import snapshot
from arena.plugins.source import Entry
from arena.referee.game_in_progress import GameInProgress
from arena.referee.referee import Referee
from arena.replays.narration import ending, seating
from arena.running.person import Person
from arena.text import counted
from arena.tournament.deals import Deals, owners
from arena.tournament.tables import Batch, Table

_PERSON = "(you)"
"""No bot can have this name."""


def play_in_person(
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
    entries = _entries(game, bots)
    seed = secrets.randbits(128) if seed is None else seed
    with ExitStack() as stack:
        folder = stack.enter_context(folder_for_bots())
        players = PlayerCache(
            game, Confinement(Limits(), str(folder), (str(Path.cwd()),)), trusted=False
        )
        stack.callback(players.close)
        copies = [snapshot(entry, folder) for entry in entries]
        table = Table.of([Entry(_PERSON, copies[0].source), *copies])
        person = Person(seat, read, write)

        def hire(entry: Entry, copy: int, at: int) -> Player:
            if entry.name == _PERSON:
                return person
            player = players.hire(entry, copy, at)
            try:
                player.load()
            except PlayerLost as lost:
                raise ArenaError(f"{entry.name} could not load: {lost}") from None
            return player

        number, names = _rotation(table, seed, seat)

        class Followed(Referee):
            def _playing(self, number: int) -> GameInProgress:
                playing = super()._playing(number)
                person.follow(playing, names)
                return playing

        write(f"{game.name}. {seating(names)} Type quit to leave.")
        ended: list[GameInProgress] = []
        Followed(game, Batch(table, number, number + 1), seed, hire).play([number], ended.append, 1)
        for lack in dict.fromkeys(lack for player in players.at_work for lack in player.missing):
            write(f"This system lacks {lack}.")
    person.catch_up()
    # Only now: the message of an illegal move gives away that bot's hand.
    faults = [(at, fault.kind, fault.detail) for at, fault in sorted(ended[0].faults.items())]
    assert ended[0].outcome
    write("\n" + ending(ended[0].outcome, names, faults))


def _entries(game: Game, bots: Sequence[str]) -> list[Entry]:
    finder = BotFinder(game.name)
    entries = [finder.find_or_read(bot) for bot in bots]
    first: dict[str, Entry] = {}
    for entry in entries:
        if (other := first.setdefault(entry.name, entry)).source.path != entry.source.path:
            both = f"{other.source.shown} and {entry.source.shown}"
            raise ArenaError(f"{both} have the same name. Rename one.")
    return entries


def _rotation(table: Table, seed: int, seat: int) -> tuple[int, list[str]]:
    """The game of the first deal that has the person in this seat, and its names by seat."""
    deals, copies = Deals(seed, table), [table.bots[bot].name for bot in owners(table)]
    number = (deals.seating(0).index(copies.index(_PERSON)) - seat) % table.seats
    names = [copies[copy] for copy in deals.seating(number)]
    return number, ["you" if name == _PERSON else name for name in names]
