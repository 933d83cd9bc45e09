"""From a tournament file, or a dict, to a `Tournament`. Every error names its line."""

import os
import re
from collections.abc import Mapping
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from arena.documents import Node, from_data, keyword, parse, read_text
from arena.errors import ArenaError, suggestion
from arena.games.catalog import BUILT_IN, FILE_SUFFIXES, load_game
from arena.games.interface import Game
from arena.plugins.finding import BotFinder, normal
from arena.plugins.limits import Limits
from arena.text import counted
from arena.tournament.entrants import MAX_BYTES, MAX_NODES, Entrants, copies, listed
from arena.tournament.formats.catalog import count_tables
from arena.tournament.model import FORMATS, RANK_BY, RATINGS, Tournament

MAX_TABLES = 100_000
MAX_GAMES = 200_000_000

_FORMAT_KEYS = {
    "tables": "balanced",
    "lineup": "lineup",
    "challengers": "gauntlet",
    "rounds": "swiss",
}
_KEYS = (
    *("name", "game", "format", "seats", "bots", "games", "seed", "limits", "stop_early"),
    *("trusted", "workers", "ratings", "rank_by", *_FORMAT_KEYS),
)
_WHOLE = {
    "games": (1, MAX_GAMES),
    "seed": (-(10**40), 10**40),
    "workers": (1, 1024),
    "tables": (1, MAX_TABLES),
    "rounds": (1, 1000),
}
_CHOICES = {"format": FORMATS, "ratings": RATINGS, "rank_by": RANK_BY}
_LEAST_MEMORY_MB = 32


def read_tournament(
    source: str | os.PathLike[str] | Mapping[str, Any], *, bots_optional: bool = False
) -> Tournament:
    """`bots_optional` is for checking a bot against a contest whose entries are still to come."""
    if isinstance(source, Mapping):
        return _Reader(from_data(source, "tournament"), None).read(bots_optional)
    path = _located(Path(source))
    return _Reader(parse(read_text(path, MAX_BYTES), str(path), MAX_NODES), path).read(
        bots_optional
    )


def _located(path: Path) -> Path:
    """`war` will do for tournaments/war.yaml."""
    folder = Path("tournaments")
    for candidate in (path, folder / path, folder / f"{path}.yaml", folder / f"{path}.yml"):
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
        for game in BUILT_IN if name not in _KEYS else ():
            if name in load_game(game).options:
                key.fail(f'"{name}" belongs under game, as in: game: {{name: {game}, {name}: ...}}')


class _Reader:
    def __init__(self, root: Node, path: Path | None) -> None:
        self.root = root
        self.path = path
        self.base = path.parent if path else Path()
        _refuse_misplaced(root)
        # A key with nothing after it is as good as absent.
        self.keys = {k: v for k, v in root.fields("a tournament", _KEYS).items() if not v.is_empty}

    def at(self, *keys: str) -> Node:
        """The first of these keys that the file has, to blame."""
        return next((self.keys[key] for key in keys if key in self.keys), self.root)

    def read(self, bots_optional: bool) -> Tournament:
        keys, game = self.keys, self._game()
        settings: dict[str, Any] = {"seats": game._usual_seats}
        settings |= {k: keys[k].whole(k, *bounds) for k, bounds in _WHOLE.items() if k in keys}
        settings |= {k: keys[k].choice(k, choices) for k, choices in _CHOICES.items() if k in keys}
        settings |= {k: keys[k].switch(k) for k in ("trusted", "stop_early") if k in keys}
        if "seats" in keys:
            settings["seats"] = keys["seats"].whole("seats", 1, 10_000)
        t = Tournament(self._name(), game, (), limits=self._limits(), file=self._file(), **settings)
        for key, wanted in _FORMAT_KEYS.items():
            if key in keys and t.format != wanted:
                keys[key].fail(
                    f'"{key}" has no use in a {t.format}. Add "format: {wanted}", or remove it.'
                )
            if key not in keys and t.format == wanted and key in ("lineup", "challengers"):
                keys["format"].fail(f'a {wanted} needs the key "{key}".')
        try:
            return self._seated(t)
        except ArenaError:
            if not bots_optional or t.format == "lineup":
                raise
            with self.at("seats", "game").blamed():
                game._require_seats(t.seats)
            return t

    def _seated(self, t: Tournament) -> Tournament:
        keys, entrants = self.keys, Entrants(BotFinder(t.game.name), self.base)
        if "bots" in keys:
            entrants.add_list(keys["bots"])
        elif t.format != "lineup":
            entrants.add_all(self.root)
        t = self._lineup(t, entrants) if t.format == "lineup" else self._field(t, entrants)
        self._check_size(t)
        if t.stop_early:
            self._check_stop_early(t)
        return replace(t, notices=tuple(entrants.notices))

    def _name(self) -> str:
        node = self.at("name")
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
        relative = os.path.relpath(self.path)
        return self.path.name if relative.startswith("..") else relative

    def _game(self) -> Game:
        if "game" not in self.keys:
            self.root.fail('the key "game" is missing. Add a line such as: game: war')
        node = named = self.keys["game"]
        options = {k.text("an option"): v for k, v in node.pairs("game")} if node.is_mapping else {}
        if node.is_mapping:
            spelt = next((key for key in options if keyword(key) == "name"), None)
            if spelt is None:
                node.fail("a game with options needs a name, as in {name: war, max_rounds: 5000}.")
            named = options.pop(spelt)
        name = named.text("game")
        if name.lower().endswith(FILE_SUFFIXES):
            name = str(self.base / name.replace("\\", "/"))
        try:
            return load_game(name, **{key: value.plain() for key, value in options.items()})
        except ArenaError as error:
            mentioned = (
                value for key, value in options.items() if key in str(error).split(". ")[0]
            )
            next(mentioned, named).fail(str(error))

    def _limits(self) -> Limits:
        if "limits" not in self.keys:
            return Limits()
        given = self.keys["limits"].fields("limits", [field.name for field in fields(Limits)])
        least = {"memory_mb": _LEAST_MEMORY_MB}
        return Limits(
            **{key: node.whole(key, least.get(key, 1), 10**9) for key, node in given.items()}
        )

    def _lineup(self, t: Tournament, entrants: Entrants) -> Tournament:
        node = self.keys["lineup"]
        if "seats" in self.keys:
            self.keys["seats"].fail('a lineup\'s copies set its seats. Remove "seats".')
        lineup = {}
        for key, value in node.pairs("lineup"):
            if (entry := entrants.named(key)) in lineup:
                key.fail(f'"{entry.name}" is in the lineup twice. Keep one.')
            lineup[entry] = copies(value, t.game.max_seats)
        with node.blamed():
            t.game._require_seats(sum(counts[0] for counts in lineup.values()))
            t.game._require_seats(sum(counts[-1] for counts in lineup.values()))
        return replace(t, bots=tuple(lineup), lineup=tuple(lineup.values()))

    def _field(self, t: Tournament, entrants: Entrants) -> Tournament:
        with self.at("seats", "game").blamed():
            t.game._require_seats(t.seats)
        if t.format in ("swiss", "knockout") and t.seats != 2:
            self.at("seats", "format").fail(
                f'a {t.format} is for two seats. For more, use "balanced".'
            )
        challengers: list[str] = []
        if t.format == "gauntlet":
            named = listed(self.keys["challengers"], "challengers")
            challengers = list({entrants.named(node).name: None for node in named})
            if not challengers or len(entrants.entries) - len(challengers) < t.seats - 1:
                self.keys["challengers"].fail(
                    f"a gauntlet needs a challenger and {counted(t.seats - 1, 'other bot')}."
                )
        if len(entrants.entries) < t.seats:
            self.at("bots", "seats", "game").fail(
                f"{t.seats} seats need at least {t.seats} different bots, and there "
                f"{'is' if len(entrants.entries) == 1 else 'are'} {len(entrants.entries)}. "
                f'Add bots to bots/{t.game.name}/ or to "bots", or use "format: lineup".'
            )
        return replace(t, bots=tuple(entrants.entries.values()), challengers=tuple(challengers))

    def _check_size(self, t: Tournament) -> None:
        tables = count_tables(t)
        if tables > MAX_TABLES:
            many = f"{tables:,}" if tables < 10**18 else "over 10^18"
            cure = 'Use "format: balanced" with "tables: 1000", which samples them fairly.'
            self.at("lineup", "seats", "bots").fail(
                f"this makes {many} tables, and the limit is {MAX_TABLES:,}. "
                f"{'Try fewer counts.' if t.format == 'lineup' else cure}"
            )
        if tables * t.games > MAX_GAMES:
            self.at("games").fail(
                f"this makes {tables * t.games:,} games, and the limit is {MAX_GAMES:,}. "
                '"games" counts the games at each table.'
            )
        if t.format == "balanced" and tables * t.seats < len(t.bots):
            least = -(-len(t.bots) // t.seats)
            self.at("tables").fail(f"seating all {len(t.bots)} bots takes at least {least} tables.")

    def _check_stop_early(self, t: Tournament) -> None:
        node = self.keys["stop_early"]
        if not t.game.elimination:
            node.fail(
                f"stop_early needs a game in which seats are knocked out, unlike {t.game.name}."
            )
        if t.format == "lineup" and sum(counts[0] > 0 for counts in t.lineup) < 2:
            node.fail("stop_early needs two different bots at every table, or games end at once.")
