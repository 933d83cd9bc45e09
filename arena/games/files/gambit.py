"""Gambit's text formats: .efg for trees, and both forms of .nfg for matrices."""

import math
import re
from collections.abc import Callable
from itertools import product
from operator import itemgetter
from typing import TypeVar

from arena.errors import Place
from arena.games.files import parts
from arena.games.interface import Game
from arena.games.payoffs import Exact, Payoffs
from arena.games.tree import Chances, InfoSet, TreeNode
from arena.text import clip, counted

T = TypeVar("T")

_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}"]|[^\s{},"]+', re.DOTALL)
_MAX_WHOLE = 10**18


def read_gambit(shown: str, text: str) -> Callable[..., Game]:
    tokens = _Tokens(shown, text)
    kind = tokens.word("EFG", "NFG")
    tokens.word("2" if kind == "EFG" else "1")
    tokens.word("R", "D")
    tokens.text("the game's title")
    seats = len(tokens.group("the players' names", lambda: tokens.text("a player's name")))
    if not 1 <= seats <= parts.MAX_SEATS:
        tokens.fail(f"a game needs from 1 to {parts.MAX_SEATS} players, not {seats}.")
    return _GambitTreeReader(tokens, seats).read() if kind == "EFG" else _matrix(tokens, seats)


class _Tokens(Place):
    def __init__(self, shown: str, source: str) -> None:
        self.shown = shown
        self.source = source
        self.matches = _TOKEN.finditer(source)
        self.following = next(self.matches, None)
        self.offset = 0
        """Where the token last taken starts."""

    def line(self, offset: int) -> int:
        return self.source.count("\n", 0, offset) + 1

    @property
    def where(self) -> str:  # type: ignore[override]
        return f"{self.shown}:{self.line(self.offset)}"

    def comes(self, start: str) -> bool:
        return self.following is not None and self.following[0].startswith(start)

    def take(self, what: str, read: Callable[[str], T | None]) -> T:
        if self.following is None:
            self.fail(f"the file ends where {what} should follow. Is it cut off?")
        token, self.offset = self.following[0], self.following.start()
        self.following = next(self.matches, None)
        if token == '"':
            self.fail("a quote is never closed. Is the file cut off, or a quote missing above?")
        if (value := read(token)) is None:
            self.fail(f"expected {what}, but found {clip(' '.join(token.split()), 40)}.")
        return value

    def word(self, *allowed: str) -> str:
        spellings = {word.lower(): word for word in allowed}
        return self.take(" or ".join(allowed), lambda token: spellings.get(token.lower()))

    def text(self, what: str) -> str:
        quoted = self.take(f"{what} in quotes", lambda token: token if token[0] == '"' else None)
        return re.sub(r'\\(["\\])', r"\1", quoted[1:-1])

    def optional_text(self) -> str:
        return self.text("a label") if self.comes('"') else ""

    def number(self, what: str) -> Exact:
        return self.take(f"{what} ({parts.NUMBER})", parts.to_exact)

    def whole(self, what: str, low: int, high: int = _MAX_WHOLE) -> int:
        def read(token: str) -> int | None:
            number = parts.to_exact(token)
            return number if isinstance(number, int) and low <= number <= high else None

        return self.take(f"{what} from {low}" + f" to {high}" * (high < _MAX_WHOLE), read)

    def rest(self, read: Callable[[], T]) -> list[T]:
        items = []
        while not self.comes("}"):
            items.append(read())
        self.word("}")
        return items

    def group(self, what: str, read: Callable[[], T]) -> list[T]:
        self.take(f"{{ and {what}", lambda token: token if token == "{" else None)
        return self.rest(read)

    def payoffs(self, seats: int) -> Payoffs:
        """The rest of a group."""
        payoffs = tuple(self.rest(lambda: self.number("a payoff")))
        if len(payoffs) != seats:
            self.fail(f"this outcome has {counted(len(payoffs), 'payoff')} for {seats} players.")
        return payoffs

    def end(self, whole: str) -> None:
        if self.following is not None:
            self.take(f"the end of the file, since {whole} is complete", lambda token: None)


def _matrix(tokens: _Tokens, seats: int) -> Callable[..., Game]:
    def labels() -> list[str]:
        if tokens.comes("{"):
            return tokens.group("strategies", lambda: tokens.text("a strategy"))
        count = tokens.whole("a number of strategies", 1)
        if count * seats > len(tokens.source):
            tokens.fail(f"a player has {count:,} strategies, but the file is too short for that.")
        return [""] * count

    def outcome() -> Payoffs:
        tokens.word("{")
        tokens.optional_text()
        return tokens.payoffs(seats)

    strategies = [parts.distinct(own) for own in tokens.group("the strategies", labels)]
    if len(strategies) != seats or not all(strategies):
        tokens.fail(f"each of the {seats} players needs a list of at least one strategy.")
    tokens.optional_text()
    outcomes = [(0,) * seats, *tokens.group("outcomes", outcome)] if tokens.comes("{") else None
    cells, payoffs = math.prod(map(len, strategies)), {}
    # The first player's strategy changes fastest.
    for index, backwards in enumerate(product(*strategies[::-1]), 1):
        if tokens.following is None:
            tokens.fail(f"the file ends after {index - 1:,} of {cells:,} cells. Is it cut off?")
        payoffs[backwards[::-1]] = (
            outcomes[tokens.whole("an outcome's number", 0, len(outcomes) - 1)]
            if outcomes
            else tuple([tokens.number("a payoff") for _ in range(seats)])
        )
    tokens.end(f"the table of {counted(cells, 'cell')}")
    return parts.matrix_maker(strategies, payoffs)


class _GambitTreeReader:
    """Information sets and outcomes are numbered, and may be described only the first time."""

    def __init__(self, tokens: _Tokens, seats: int) -> None:
        self.tokens = tokens
        self.seats = seats
        self.infosets: dict[tuple[int, int], tuple[InfoSet, int]] = {}
        self.chances: dict[int, tuple[Chances, int]] = {}
        self.outcomes: dict[int, tuple[Payoffs, int]] = {0: ((0,) * seats, 0)}

    def read(self) -> Callable[..., Game]:
        self.tokens.optional_text()
        top = TreeNode()
        # A stack in place of recursion: a centipede game is as deep as it is large.
        awaited = [(top, "")]
        while awaited:
            parent, action = awaited.pop()
            node = parent.children[action] = self._node()
            actions = node.infoset.actions if node.infoset else [a for a, _ in node.chances]
            awaited += [(node, action) for action in reversed(actions)]
        self.tokens.end("the tree")
        with self.tokens.blamed():
            infosets = [infoset for infoset, _ in self.infosets.values()]
            return parts.tree_maker(top.children[""], self.seats, infosets)

    def _node(self) -> TreeNode:
        tokens = self.tokens
        kind = tokens.take("a node (c, p or t)", lambda t: t if t in ("c", "p", "t") else None)
        tokens.text("the node's name")
        node = TreeNode(
            infoset=self._infoset() if kind == "p" else None,
            chances=self._chances() if kind == "c" else (),
        )
        number = tokens.whole("an outcome's number", 0)
        tokens.optional_text()
        payoffs = tokens.payoffs(self.seats) if tokens.comes("{") and tokens.word("{") else None
        if number == 0 and payoffs and any(payoffs):
            tokens.fail("outcome 0 means no outcome, so it cannot pay. Give it another number.")
        payoffs = self._agreed(self.outcomes, number, payoffs, "outcome")
        node.payoffs = payoffs if number else None
        return node

    def _agreed(self, known: dict[int, tuple[T, int]], number: int, new: T | None, what: str) -> T:
        tokens = self.tokens
        if new is not None:
            known.setdefault(number, (new, tokens.offset))
        if number not in known:
            tokens.fail(f"{what} {number} is used before it is described. Is the file cut off?")
        first, offset = known[number]
        if new is not None and new != first:
            line = tokens.line(offset)
            tokens.fail(f"{what} {number} is not as on line {line}. Give this one a new number.")
        return first

    def _actions(self, read: Callable[[], T]) -> list[T] | None:
        if not self.tokens.comes("{"):
            return None
        return self.tokens.group("actions", read) or self.tokens.fail("this node has no actions.")

    def _chances(self) -> Chances:
        tokens, chances = self.tokens, None
        number = tokens.whole("an information set's number", 0)
        tokens.optional_text()
        if pairs := self._actions(lambda: (tokens.text("an action"), tokens.number("its chance"))):
            with tokens.blamed():
                actions = parts.distinct(map(itemgetter(0), pairs))
                chances = parts.chances_of(actions, [probability for _, probability in pairs])
        return self._agreed(self.chances, number, chances, "chance's information set")

    def _infoset(self) -> InfoSet:
        tokens = self.tokens
        seat = tokens.whole("a player's number", 1, self.seats) - 1
        number = tokens.whole("an information set's number", 0)
        name = tokens.optional_text().strip() or str(number)
        actions = parts.distinct(self._actions(lambda: tokens.text("an action")) or ())
        which = f"{number} of player {seat + 1}"
        if (seat, number) not in self.infosets:
            if not actions:
                tokens.fail(f"the information set {which} is used before its actions are listed.")
            self.infosets[seat, number] = InfoSet(seat, name, actions), tokens.offset
        infoset, offset = self.infosets[seat, number]
        if actions and actions != infoset.actions:
            line = tokens.line(offset)
            tokens.fail(parts.differing_actions(which, actions, infoset.actions, line))
        return infoset
