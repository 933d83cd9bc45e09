"""What `compare` and `tune` play, and against whom, from their flags or their arguments."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from arena.documents import from_data, keyword
from arena.errors import ArenaError, suggestion
from arena.plugins.finding import BotFinder, folded
from arena.plugins.source import Entry
from arena.tournament.game_key import read_game
from arena.tournament.given import GivenBot, GivenGame, entry_of, game_of, name_of
from arena.tournament.model import RANK_BY, Tournament
from arena.tournament.openings import read_openings
from arena.tournament.reading import read_tournament
from arena.tournament.roles import in_role


@dataclass(frozen=True, kw_only=True)
class Setting:
    workspace: Path
    game: GivenGame | Mapping[str, Any] | None
    options: Mapping[str, Any]
    tournament: str | os.PathLike[str] | Mapping[str, Any] | None
    against: Sequence[GivenBot]
    seats: int | None
    objective: str | None
    openings: int | str | os.PathLike[str] | None
    role: int | str | None
    seed: int | None
    workers: int | None
    trusted: bool

    def as_a_tournament(self) -> Tournament:
        """The one given, or else one of the bots in `against`."""
        objective = self.objective and keyword(self.objective)
        if objective is not None and objective not in RANK_BY:
            hint = suggestion(objective, RANK_BY)
            raise ArenaError(f'--objective cannot be "{objective}". {hint}')
        t = self._from_the_game() if self.tournament is None else self._read(self.tournament)
        if self.openings is not None:
            sizes = t.format.seat_counts(t.seats)
            t = replace(
                t, openings=read_openings(str(self.openings), self.workspace, t.game, sizes)
            )
        seed = t.seed if self.seed is None else self.seed
        t = replace(t, rank_by=objective or t.rank_by, seed=seed)
        return t.overridden(self.workers, self.trusted)

    def _read(self, source: str | os.PathLike[str] | Mapping[str, Any]) -> Tournament:
        given = {
            "game": self.game,
            "set": self.options,
            "against": self.against,
            "seats": self.seats,
        }
        if extra := next((flag for flag, value in given.items() if value), None):
            raise ArenaError(f"--tournament leaves no use for --{extra}. Give one or the other.")
        named = {"name": "the tournament", **source} if isinstance(source, Mapping) else source
        return read_tournament(named, self.workspace)

    def _from_the_game(self) -> Tournament:
        if self.game is None:
            raise ArenaError("say what to play, with --game GAME or --tournament FILE.")
        if isinstance(self.game, Mapping):
            node = from_data(self.game, "game", name_of)
            game = read_game(node, self.workspace, self.workspace, {})
        else:
            game = game_of(self.game, self.options, self.workspace)
        t = Tournament(self.workspace, "study", game, (), games=200)
        return replace(t, bots=opponents(self.against, t), seats=self.seats or game._usual_seats)

    def candidates(self, bots: Sequence[GivenBot], t: Tournament) -> list[Entry]:
        """A bot that the tournament has comes with its params, and in its role."""
        entered = {folded(e.name): e for e in t.bots} if self.tournament is not None else {}
        entries = []
        for bot in bots:
            entry = entered.get(folded(bot.strip())) if isinstance(bot, str) else None
            entry = entry or entry_of(bot, t.game, self.workspace)
            same = entered.get(folded(entry.name))
            is_entered = same and isinstance(bot, type) and same.source == entry.source
            entries.append(same if same and is_entered else entry)
        return _in_one_role(entries, None if self.role is None else str(self.role), t)


def opponents(given: Sequence[GivenBot], t: Tournament) -> tuple[Entry, ...]:
    found: dict[str, Entry] = {}
    for entry in (entry for each in given for entry in _entries_in(each, t)):
        if (other := found.setdefault(folded(entry.name), entry)) != entry:
            raise ArenaError(
                f"{other.source.shown} and {entry.source.shown} have the same name. Rename one."
            )
    return tuple(found[name] for name in sorted(found))


def _entries_in(given: GivenBot, t: Tournament) -> Iterator[Entry]:
    """Text may be `all`, or several bots with commas between them."""
    if not isinstance(given, str):
        yield entry_of(given, t.game, t.workspace)
        return
    finder = BotFinder(t.game.name, t.workspace)
    parts = [given] if (finder.workspace / given).exists() else filter(str.strip, given.split(","))
    for part in map(str.strip, parts):
        if folded(part) == "all":
            yield from map(finder.find, finder.all())
        else:
            yield finder.find_or_read(part)


def _in_one_role(bots: Sequence[Entry], role: str | None, settings: Tournament) -> list[Entry]:
    """In the role given, or else in the one that the tournament has them in."""
    names = {folded(entry.name) for entry in bots}
    held = sorted({entry.role for entry in settings.bots if folded(entry.name) in names} - {""})
    if role is None and len(held) != 1:
        if not (roles := sorted({entry.role for entry in settings.bots} - {""})):
            return list(bots)
        raise ArenaError(
            f"{settings.file or settings.name} has the roles {' and '.join(roles)}, and a bot is "
            "measured in one. Say which with --role."
        )
    seats = settings.fewest_seats
    return [in_role(e, role or held[0], settings.game, seats, settings.bots) for e in bots]
