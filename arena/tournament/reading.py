"""From a tournament file, or a dict, to a `Tournament`. Every error names its line."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from datetime import datetime
from pathlib import Path
from typing import Any

from arena.dates import to_moment
from arena.documents import Node, from_data, keyword, parse, read_text
from arena.errors import ArenaError, suggestion
from arena.games.catalog import BUILT_IN, load_game
from arena.games.matrix import Matrix
from arena.games.sides import sides_of, why_teams_are_ignored
from arena.plugins.finding import folded, normal
from arena.plugins.limits import Limits
from arena.plugins.source import Entry
from arena.tournament.baselines import add_baselines, read_marks
from arena.tournament.entrants import MAX_BYTES, MAX_NODES, Entrants
from arena.tournament.formats.base import Format
from arena.tournament.formats.catalog import FORMATS
from arena.tournament.formats.ladder import Ladder
from arena.tournament.formats.round_robin import RoundRobin
from arena.tournament.game_key import read_game
from arena.tournament.given import name_of
from arena.tournament.keys import MAX_GAMES, MAX_TABLES, Keys
from arena.tournament.model import MOVES, RANK_BY, RATINGS, Tournament
from arena.tournament.openings import read_openings
from arena.tournament.roles import give_roles, roles_of
from arena.tournament.sweeps import Sweep, read_sweep

_FORMAT_KEYS = {kind.key: kind for kind in FORMATS.values() if kind.key}
_KEYS = (
    *("name", "game", "format", "seats", "bots", "games", "seed", "limits", "stop_early"),
    *("trusted", "workers", "ratings", "rank_by", "games_at_once", "moves", "openings", "roles"),
    *("baselines", "marks", "deadline", "sweep"),
    *_FORMAT_KEYS,
)
_WHOLE = {
    "games": (1, MAX_GAMES),
    "seed": (-(10**40), 10**40),
    "workers": (1, 1024),
    "games_at_once": (1, 10**9),
    "seats": (1, 10_000),
}
_CHOICES = {"ratings": RATINGS, "rank_by": RANK_BY, "moves": MOVES}
_LEAST_MEMORY_MB = 32
_IF_AN_OPTION = " The rounds of each game belong under game, as in: game: {name: FILE, rounds: 50}"


def read_tournament(
    source: str | os.PathLike[str] | Mapping[str, Any],
    workspace: Path,
    *,
    bots_optional: bool = False,
) -> Tournament:
    """`bots_optional` is for checking a bot against a contest whose bots are not at hand."""
    return _reader_of_one(source, workspace).tournament(bots_optional=bots_optional)


def read_tournament_or_sweep(
    source: str | os.PathLike[str] | Mapping[str, Any], workspace: Path
) -> Tournament | Sweep:
    reader = _reader_of(source, workspace)
    if "sweep" not in reader.keys:
        return reader.tournament()
    return read_sweep(reader.keys["sweep"], reader.tournament)


class OpenTournament:
    """A contest's file, read once, for a field that is not yet complete."""

    def __init__(self, file: str, workspace: Path) -> None:
        self._reader = _reader_of_one(file, workspace)
        self.settings = self._reader.settings(budget_optional=True)
        """Without its bots and its openings."""

    def with_any_field(self, joining: Sequence[Entry]) -> Tournament:
        """With these bots besides its own. They get their params and roles from the file.

        The field may be of any size, since the format is not asked for its tables.
        """
        return self._reader.with_openings(self._reader.with_any_field(self.settings, joining))

    def with_whole_field(self, joining: Sequence[Entry]) -> Tournament:
        """The same, as a run would have it."""
        return self._reader.with_openings(self._reader.with_bots(self.settings, joining))


def _reader_of_one(
    source: str | os.PathLike[str] | Mapping[str, Any], workspace: Path
) -> "_Reader":
    if "sweep" in (reader := _reader_of(source, workspace)).keys:
        reader.keys["sweep"].fail(
            "a sweep is many tournaments, and only arena run plays those. Here, give a file "
            'without "sweep".'
        )
    return reader


def _reader_of(source: str | os.PathLike[str] | Mapping[str, Any], workspace: Path) -> "_Reader":
    if isinstance(source, Mapping):
        return _Reader(from_data(source, "tournament", name_of), None, workspace)
    path = _located(Path(source), workspace)
    return _Reader(parse(read_text(path, MAX_BYTES), str(path), MAX_NODES), path, workspace)


def _located(path: Path, workspace: Path) -> Path:
    """`war` will do for tournaments/war.yaml."""
    folder = workspace / "tournaments"
    named = workspace / path, folder / path, folder / f"{path}.yaml", folder / f"{path}.yml"
    for candidate in named:
        if os.path.exists(candidate) and not candidate.is_dir():
            return candidate
    known = [str(file) for file in folder.glob("*.y*ml")]
    hint = (
        suggestion(str(folder / path.name), known) if known else "To make a workspace: arena init"
    )
    raise ArenaError(f"{path}: no such tournament file. {hint}")


def _refuse_misplaced(root: Node) -> None:
    """A limit or a game's option at the top level needs a better cure than a similar key's name."""
    for key, _ in root.pairs("a tournament"):
        name = keyword(key.text("a key"))
        if name in [field.name for field in fields(Limits)]:
            key.fail(f'"{name}" belongs under limits, as in: limits: {{{name}: 500}}')
        if name in Matrix._options_listed_if_set:
            key.fail(f'"{name}" belongs under game, as in: game: {{name: FILE, {name}: 0.05}}')
        for game in BUILT_IN if name not in _KEYS else ():
            if name in load_game(game).options:
                key.fail(f'"{name}" belongs under game, as in: game: {{name: {game}, {name}: ...}}')


class _Reader:
    def __init__(self, root: Node, path: Path | None, workspace: Path) -> None:
        self.path = path
        self.workspace = workspace
        self.base = path.parent if path else workspace
        _refuse_misplaced(root)
        self.keys = Keys(root, _KEYS)

    def tournament(
        self, swept: Mapping[str, Node] | None = None, *, bots_optional: bool = False
    ) -> Tournament:
        """`swept` has options for its game, in place of the file's."""
        t = self.settings(swept, budget_optional=bots_optional)
        return self.with_openings(self.with_bots_if_any(t, bots_optional))

    def settings(
        self, swept: Mapping[str, Node] | None = None, *, budget_optional: bool
    ) -> Tournament:
        keys = self.keys
        if "game" not in keys:
            keys.root.fail('the key "game" is missing. Add a line such as: game: war')
        game = read_game(keys["game"], self.base, self.workspace, swept or {})
        settings: dict[str, Any] = {"seats": game._usual_seats}
        settings |= {k: keys[k].whole(k, *bounds) for k, bounds in _WHOLE.items() if k in keys}
        settings |= {k: keys[k].choice(k, choices) for k, choices in _CHOICES.items() if k in keys}
        settings |= {k: keys[k].switch(k) for k in ("trusted", "stop_early") if k in keys}
        settings |= {"format": self._format(budget_optional), "limits": self._limits()}
        settings |= {"file": self._file(), "deadline": self._deadline()}
        sides = sides_of(game, settings["seats"]).count
        settings.setdefault("games", settings["format"].usual_games(sides))
        return Tournament(self.workspace, self._name(), game, (), **settings)

    def _deadline(self) -> datetime | None:
        if "deadline" not in self.keys:
            return None
        text = self.keys["deadline"].text("deadline")
        with self.keys["deadline"].blamed():
            return to_moment(text)

    def with_openings(self, t: Tournament) -> Tournament:
        if "openings" not in self.keys:
            return t
        sizes = t.format.seat_counts(t.seats)
        if not isinstance((node := self.keys["openings"]).value, str) or node.is_empty:
            node.refuse("openings", "a number of turns, or a file with an opening on each line")
        with node.blamed():
            openings = read_openings(node.text("openings"), self.base, t.game, sizes)
        notices = list(t.notices)
        rotations = 1 if any(e.role for e in t.bots) else sides_of(t.game, sizes[0]).count
        if openings and len(sizes) == 1 and t.games % rotations:
            notices.append(
                f"A table's last opening is not played from every seat. Make games a multiple of "
                f"{rotations}."
            )
        return replace(t, openings=openings, notices=tuple(notices))

    def with_bots_if_any(self, t: Tournament, bots_optional: bool) -> Tournament:
        try:
            return self.with_bots(t)
        except ArenaError:
            if not bots_optional or t.format.varies_copies:
                raise
            with self.keys.first_of("seats", "game").blamed():
                t.game._require_seats(t.seats)
            return t

    def _format(self, budget_optional: bool) -> Format:
        keys = self.keys
        kind = FORMATS[keys["format"].choice("format", FORMATS)] if "format" in keys else RoundRobin
        for key, owner in _FORMAT_KEYS.items():
            if key in keys and owner is not kind:
                keys[key].fail(
                    f'"{key}" has no use in a {kind.name}. Add "format: {owner.name}", '
                    f"or remove it.{_IF_AN_OPTION * (key == 'rounds')}"
                )
            if key not in keys and owner is kind and kind.needs_key:
                if kind is Ladder and budget_optional:
                    return Ladder()
                keys["format"].fail(f'a {kind.name} needs the key "{key}".')
        return kind.read(keys)

    def _entrants(self, t: Tournament, joining: Sequence[Entry]) -> tuple[Tournament, Entrants]:
        """The tournament with its baselines, and all the bots but those that its format names."""
        keys = self.keys
        entrants = Entrants(t.game, self.workspace, self.base, joining)
        if "bots" in keys:
            entrants.add_list(keys["bots"])
        names = add_baselines(keys["baselines"], entrants) if "baselines" in keys else []
        marks = read_marks(keys["marks"], names) if "marks" in keys else ()
        if "roles" in keys:
            seats = t.format.seats_for_roles(keys, t.game, t.seats)
            with keys.first_of("seats", "lineup", "game").blamed():
                t.game._require_seats(seats)
            give_roles(keys["roles"], t.game, seats, entrants)
        if left_out := next((n for n in names if folded(n) not in entrants.entries), None):
            keys["baselines"].fail(f'"{left_out}" has no role. Name it under "roles" too.')
        baselines = tuple([entrants.entries[folded(name)] for name in names])
        return replace(t, baselines=baselines, marks=marks), entrants

    def with_any_field(self, t: Tournament, joining: Sequence[Entry]) -> Tournament:
        t, entrants = self._entrants(t, joining)
        if "bots" not in self.keys and "roles" not in self.keys:
            entrants.add_all(self.keys.root)
        seats = t.format.seats_for_roles(self.keys, t.game, t.seats)
        with self.keys.first_of("seats", "lineup", "game").blamed():
            t.game._require_seats(seats)
        kind = RoundRobin() if t.format.varies_copies else t.format
        return replace(t, bots=tuple(entrants.entries.values()), seats=seats, format=kind)

    def with_bots(self, t: Tournament, joining: Sequence[Entry] = ()) -> Tournament:
        t, entrants = self._entrants(t, joining)
        settled, bots = t.format.enter_bots(self.keys, t.game, t.seats, entrants)
        no_teams = why_teams_are_ignored(t.game, settled.seat_counts(t.seats)[-1])
        notices = *entrants.notices, *settled.notices(t.game, t.rank_by), no_teams
        t = replace(t, format=settled, bots=bots, notices=tuple(filter(None, notices)))
        self._check_size(t)
        if t.stop_early:
            self._check_stop_early(t)
        return t

    def _name(self) -> str:
        node = self.keys.first_of("name")
        if "name" not in self.keys and not self.path:
            node.fail('a dict needs a "name", for its results.')
        name = self.path.stem if self.path and "name" not in self.keys else node.text("name")
        usable = name.isprintable() and len(name.encode()) <= 200
        if not usable or re.search(r"[/\\]|^\.|\.csv$", name):
            node.fail(f'"{name}" cannot name results. Set "name" to letters, digits, _ and -.')
        return normal(name)

    def _file(self) -> str | None:
        if self.path is None:
            return None
        relative = os.path.relpath(self.path, self.workspace)
        return self.path.name if relative.startswith("..") else relative

    def _limits(self) -> Limits:
        if "limits" not in self.keys:
            return Limits()
        given = self.keys["limits"].fields("limits", [field.name for field in fields(Limits)])
        least = {"memory_mb": _LEAST_MEMORY_MB, "increment_ms": 0}
        return Limits(
            **{key: node.whole(key, least.get(key, 1), 10**9) for key, node in given.items()}
        )

    def _check_size(self, t: Tournament) -> None:
        tables = t.format.count_tables(roles_of(t.bots, t.sides))
        if tables > MAX_TABLES:
            many = f"{tables:,}" if tables < 10**18 else "over 10^18"
            self.keys.first_of("lineup", "budget", "seats", "bots").fail(
                f"this makes {many} tables, and the limit is {MAX_TABLES:,}. "
                f"{t.format.cure_for_too_many_tables}"
            )
        if tables * t.games > MAX_GAMES:
            self.keys.first_of("games").fail(
                f"this makes {tables * t.games:,} games, and the limit is {MAX_GAMES:,}. "
                '"games" counts the games at each table.'
            )

    def _check_stop_early(self, t: Tournament) -> None:
        node = self.keys["stop_early"]
        if not t.game.elimination:
            node.fail(
                f"stop_early needs a game in which seats are knocked out, unlike {t.game.name}."
            )
        if t.format.varies_copies and sum(counts[0] > 0 for counts in t.format.copies) < 2:
            node.fail("stop_early needs two different bots at every table, or games end at once.")
