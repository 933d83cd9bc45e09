"""The keys of a tournament file that name bots: `bots`, `lineup` and `challengers`."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.documents import Node, changed_params, parse, read_text, typed_values
from arena.errors import ArenaError
from arena.games.interface import Game
from arena.plugins.finding import BotFinder, folded, legal_name, require_legal, without_suffix
from arena.plugins.source import Entry
from arena.tournament.given import entry_of
from arena.values import to_whole

MAX_BYTES = 1_000_000
MAX_NODES = 50_000
MAX_BOTS = 5000
_BOT_KEYS = ("name", "as", "params")


def listed(node: Node, what: str) -> list[Node]:
    """A list; or one item alone; or words with commas and no brackets."""
    if node.given is not None:
        return [node]
    if isinstance(node.value, str) and not node.is_empty:
        return [replace(node, value=word) for word in node.value.split(",") if word.strip()]
    return [node] if node.is_mapping else node.items(what)


def is_all(item: Node) -> bool:
    return not item.is_mapping and item.given is None and folded(item.text("a bot")) == "all"


class Entrants:
    """The tournament's bots, in the order that the file first names them."""

    def __init__(
        self, game: Game, workspace: Path, base: Path, joining: Iterable[Entry] = ()
    ) -> None:
        """Those `joining` are entered whatever the file lists, and need not be in bots/."""
        self.game = game
        self.finder = BotFinder(game.name, workspace)
        self.base = base
        self.joining = {folded(entry.name): entry for entry in joining}
        self.entries = dict(self.joining)
        self.notices: list[str] = []
        self._named: set[str] = set()

    @property
    def have_roles(self) -> bool:
        return any(entry.role for entry in self.entries.values())

    def require_roles(self, node: Node) -> None:
        """For a key that may name more bots than `roles` did."""
        for entry in self.entries.values() if self.have_roles else ():
            if not entry.role:
                node.fail(f'"{entry.name}" has no role. Name it under "roles" too.')

    def add_all(self, node: Node) -> None:
        self.notices = list(dict.fromkeys([*self.notices, *self.finder.strays()]))
        with node.blamed():
            for name in self.finder.all():
                if (entered := self.entries.get(folded(name))) is None:
                    self.entries[folded(name)] = self.finder.find(name)
                elif folded(name) in self._named and not self._is_in_bots(entered):
                    raise ArenaError(f'"{name}" names two bots. Give one another name with "as".')

    def _is_in_bots(self, entry: Entry) -> bool:
        paths = [str(path.resolve()) for path in self.finder.paths(entry.name)]
        return folded(entry.name) in self.joining or entry.source.path in paths

    def add_list(self, node: Node) -> None:
        items = listed(node, "bots")
        if len(items) > MAX_BOTS:
            node.fail(f"there are {len(items):,} bots, and the limit is {MAX_BOTS:,}.")
        for item in items:
            if is_all(item):
                self.add_all(item)
            else:
                self.add_one(item)

    def add_one(self, item: Node) -> Entry:
        entry = self._entry(item)
        key = folded(entry.name)
        if key in self._named:
            item.fail(f'"{entry.name}" is entered twice. Give one another name with "as".')
        # Naming a bot that `all` also holds gives it params; an alias may not hide it.
        if self._hides_another(entry, item):
            item.fail(f'"{entry.name}" is already the name of another bot. Choose another.')
        self._named.add(key)
        self.entries[key] = entry
        return entry

    def _hides_another(self, entry: Entry, item: Node) -> bool:
        key = folded(entry.name)
        if joining := self.joining.get(key):
            return entry.source.path != joining.source.path
        if self._is_in_bots(entry):
            return False
        # A class or a path says which bot is meant, so it clashes only with one that plays.
        is_alias = item.is_mapping and "as" in item.fields("a bot", _BOT_KEYS)
        return key in self.entries or (is_alias and key in map(folded, self.finder.all()))

    def named(self, node: Node) -> Entry:
        """A bot already entered, perhaps under an alias; or else a new one."""
        name = without_suffix(node.text("a bot"))
        if node.given is None and (entry := self.entries.get(folded(name))):
            return entry
        entry = self._found(node)
        entered = self.entries.setdefault(folded(entry.name), entry)
        if entered.source != entry.source and (node.given is not None or "/" in name):
            node.fail(f'"{entry.name}" is already the name of another bot. Choose another.')
        return entered

    def _found(self, node: Node) -> Entry:
        name = node.text("a bot's name")
        with node.blamed():
            if node.given is not None:
                return entry_of(node.given, self.game, self.finder.workspace)
            if joining := self.joining.get(folded(name)):
                return joining
            if not node.typed and self._is_a_path(name):
                return self.finder.find_or_read(name)
            return self.finder.find(name)

    def _is_a_path(self, name: str) -> bool:
        """`mine.py` is the bot of that name, if there is one."""
        is_file = name != without_suffix(name) and (self.finder.workspace / name).is_file()
        return "/" in name or (is_file and not self.finder.paths(legal_name(name)))

    def _entry(self, item: Node) -> Entry:
        keys = item.fields("a bot", _BOT_KEYS) if item.is_mapping else {"name": item}
        if "name" not in keys:
            item.fail("a bot needs a name, as in {name: mcts, params: {playouts: 50}}.")
        entry = self._found(keys["name"])
        if "as" in keys:
            alias = keys["as"].text("as")
            with keys["as"].blamed():
                entry = replace(entry, name=require_legal(alias))
        if "params" in keys and not keys["params"].is_empty:
            entry = replace(entry, params=self._params(keys["params"], entry.name))
        return entry

    def _params(self, node: Node, bot: str) -> dict[str, Any]:
        if isinstance(node.value, str) and node.value.strip().lower().endswith((".yaml", ".yml")):
            path = self.base / node.value.strip().replace("\\", "/")
            with node.blamed():
                node = parse(read_text(path, MAX_BYTES), str(path), MAX_NODES)
        nodes = {key.text("a param's name"): value for key, value in node.pairs("params")}
        self.notices += changed_params(bot, nodes)
        return typed_values(nodes)


def copies(node: Node, most: int) -> tuple[int, ...]:
    """A number, a range such as 1..100, or a list of either."""
    counts: set[int] = set()
    for item in listed(node, "a bot's copies"):
        ends = re.split(r"\.\.\.?|\N{HORIZONTAL ELLIPSIS}|[-\N{EN DASH}]| to ", item.text("copies"))
        numbers = [n for end in ends if (n := to_whole(end)) is not None and 0 <= n <= most]
        if len(numbers) != len(ends) or len(ends) > 2 or numbers[0] > numbers[-1]:
            item.refuse("a bot's copies", f"a number up to {most}, a range as in 1..10, or a list")
        counts.update(range(numbers[0], numbers[-1] + 1))
    if not any(counts):
        node.fail("a bot in the lineup needs at least one copy at some table.")
    return tuple(sorted(counts))
