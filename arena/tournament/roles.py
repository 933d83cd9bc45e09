"""Roles: the groups of bots that keep to certain sides of a table."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, combinations, product

from arena.documents import Node
from arena.games.interface import Game
from arena.games.sides import role_names, sides_of, sides_of_role
from arena.plugins.finding import folded
from arena.plugins.source import Entry
from arena.tournament.entrants import Entrants, is_all, listed


@dataclass(frozen=True)
class Role:
    """A tournament without `roles` has one, with no name, that holds all its bots."""

    name: str
    bots: tuple[Entry, ...]
    at_table: int
    """How many of its bots meet at a table."""

    def without(self, names: Collection[str]) -> Role:
        return replace(self, bots=tuple([e for e in self.bots if e.name not in names]))


def roles_of(bots: Iterable[Entry], sides: int) -> list[Role]:
    """In the order of their sides."""
    groups: dict[tuple[int, ...], list[Entry]] = defaultdict(list)
    for entry in bots:
        groups[entry.sides].append(entry)
    if not any(groups):
        return [Role("", tuple(groups[()]), sides)]
    return [
        Role(group[0].role, tuple(group), len(held) if len(group) > 1 else 1)
        for held, group in sorted(groups.items())
    ]


def every_table(roles: Sequence[Role]) -> Iterator[list[Entry]]:
    choices = product(*(combinations(role.bots, role.at_table) for role in roles))
    return (list(chain.from_iterable(chosen)) for chosen in choices)


def count_every_table(roles: Sequence[Role]) -> int:
    return math.prod(math.comb(len(role.bots), role.at_table) for role in roles)


def filled(seated: Iterable[Entry]) -> list[Entry]:
    """A bot that is alone in its role plays all of that role's sides."""
    seated = list(seated)
    counts = Counter(entry.sides for entry in seated)
    return [e for e in seated for _ in range((counts[e.sides] == 1 and len(e.sides)) or 1)]


def give_roles(node: Node, game: Game, seats: int, entrants: Entrants) -> None:
    """Leave only the bots that the key `roles` names, each with its role."""
    groups: dict[frozenset[str], tuple[list[str], set[int]]] = {}
    owners: dict[int, frozenset[str]] = {}
    for key, names in _bots_by_key(node, entrants):
        with key.blamed():
            role, sides = sides_of_role(game, seats, key.text("a role"))
        if any(owners.setdefault(side, names) != names for side in sides):
            key.fail(
                f'"{role}" has a seat whose bots are named already. Each seat belongs to one role, '
                "and so does each team."
            )
        keys, held = groups.setdefault(names, ([], set()))
        # Seats that are given the same bots by number are one role.
        others = [
            (k, n) for n, (k, _) in groups.items() if k and (n != names or not role.isdigit())
        ]
        for other_keys, other_names in others:
            if (twice := sorted(names & other_names)) and not held.issuperset(sides):
                name = entrants.entries[twice[0]].name
                key.fail(
                    f'"{name}" is in the role "{other_keys[0]}" too, and a bot is ranked in one '
                    f"role. Enter it again under another name: {{name: {name}, as: {name}_2}}"
                )
        keys.append(role)
        held.update(sides)
    _require_every_side(node, game, seats, owners)
    entries = {}
    for names, (keys, held) in groups.items():
        role = "+".join(keys)
        if 1 < len(names) < len(held):
            node.fail(
                f'the role "{role}" has {len(held)} seats. Give it at least {len(held)} bots, or '
                "one bot, which then fills them all."
            )
        # Bots that may all take every seat just take turns.
        role, sides = (role, tuple(sorted(held))) if len(groups) > 1 else ("", ())
        for name in names:
            entries[name] = replace(entrants.entries[name], role=role, sides=sides)
    entrants.entries = {name: entries[name] for name in entrants.entries if name in entries}


def _bots_by_key(node: Node, entrants: Entrants) -> list[tuple[Node, frozenset[str]]]:
    """The folded names of each key's bots. `all` stands for those that no role names."""
    named: list[tuple[Node, set[str], bool]] = []
    for key, value in node.pairs("roles"):
        names, has_all = set(), False
        for item in listed(value, "a role's bots"):
            if item.is_mapping:
                names.add(folded(entrants.add_one(item).name))
            elif is_all(item):
                entrants.add_all(item)
                has_all = True
            else:
                names.add(folded(entrants.named(item).name))
        named.append((key, names, has_all))
    rest = entrants.entries.keys() - {name for _, names, _ in named for name in names}
    found = [(key, frozenset(names | rest if has_all else names)) for key, names, has_all in named]
    for key, bots in found:
        if not bots:
            key.fail(f'the role "{key.text("a role")}" has no bots.')
    return found


def _require_every_side(node: Node, game: Game, seats: int, given: Collection[int]) -> None:
    names = role_names(game, seats) or range(seats)
    for side, (seat, *_) in enumerate(sides_of(game, seats).members):
        if side not in given:
            node.fail(f"no bot is named for seat {seat}. Add to roles: {names[seat]}: [a_bot]")


def in_role(entry: Entry, role: str, game: Game, seats: int, entered: Sequence[Entry]) -> Entry:
    """`role` is a name or a seat's number. If bots `entered` hold it, it is as they have it."""
    holder = next((other for other in entered if other.role == role), None)
    if holder is None:
        role, sides = sides_of_role(game, seats, role)
        holder = next((other for other in entered if set(sides) <= set(other.sides)), None)
    if holder is None:
        return replace(entry, role=role, sides=sides)
    return replace(entry, role=holder.role, sides=holder.sides)
