"""Matrices and trees written in YAML."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction

from arena.documents import Node, keyword, parse
from arena.errors import suggestion
from arena.games import tree
from arena.games.files import parts
from arena.games.interface import Game
from arena.games.matrix import MAX_ROUNDS, Profile
from arena.games.payoffs import Exact, Payoffs
from arena.text import clip, counted

MAX_VALUES = 1_500_000
_CHANCE_KEYS = ("noise", "end_chance")
_MATRIX_KEYS = ("matrix", "rows", "columns", "rounds", *_CHANCE_KEYS)
_TREE_KEYS = ("tree", "seats")
_NODE_KEYS = ("seat", "infoset", "actions", "chance", "payoff")


def read_yaml(shown: str, text: str) -> Callable[..., Game]:
    document = parse(text, shown, MAX_VALUES)
    keys = {keyword(key.text("a key")) for key, _ in document.pairs("a game file")}
    if "matrix" in keys:
        return _matrix(document.fields("a matrix game", _MATRIX_KEYS))
    if "tree" in keys:
        return _YamlTreeReader(document.fields("a tree game", _TREE_KEYS)).read()
    if "game" in keys:
        document.fail("this is a tournament file, not a game file. Play it with: arena run")
    document.fields("a game file", _MATRIX_KEYS + _TREE_KEYS)
    return document.fail('a game file needs the key "matrix" or the key "tree".')


def _number(node: Node, what: str) -> Exact:
    number = parts.to_exact(node.value) if isinstance(node.value, str) else None
    if number is None:
        node.refuse(what, parts.NUMBER)
    return number


def _labels(nodes: Sequence[Node], what: str) -> tuple[str, ...]:
    labels: dict[str, None] = {}
    for node in nodes:
        if (label := parts.label(node.text(what))) in labels:
            node.fail(f'"{clip(label, 60)}" is given twice as {what}. Rename one.')
        labels[label] = None
    return tuple(labels)


def _line(node: Node) -> str:
    return node.where.rpartition(":")[2]


class _PayoffReader:
    """A list has each seat's payoff. A lone number is what the second seat pays the first."""

    def __init__(self, seats: int) -> None:
        self.seats = seats
        self.first: Node | None = None

    def __call__(self, node: Node) -> Payoffs:
        payoffs: Payoffs
        if node.is_list:
            payoffs = tuple([_number(item, "a payoff") for item in node.items("a payoff")])
            if len(payoffs) != self.seats:
                found = counted(len(payoffs), "number")
                node.fail(f"this payoff has {found}, but needs one for each of {self.seats} seats.")
        else:
            number = _number(node, "a payoff")
            if self.seats > 2 and number:
                node.refuse("a payoff", f"a list with a number for each of {self.seats} seats")
            payoffs = (number, -number)[: self.seats] if number else (0,) * self.seats
        if any(payoffs):
            self.first = self.first or node
            if self.first.is_list != node.is_list and self.seats > 1:
                node.fail(
                    f"this payoff and the one on line {_line(self.first)} differ in form. Write "
                    "them all as lists, such as [3, 3], or all as numbers, where 3 means [3, -3]."
                )
        return payoffs


def _matrix(fields: Mapping[str, Node]) -> Callable[..., Game]:
    matrix = fields["matrix"]
    if matrix.is_mapping and "rows" in fields:
        fields["rows"].fail('the matrix already names its rows. Remove "rows".')
    if matrix.is_scalar or not matrix.value:
        matrix.refuse("the matrix", "a list of rows, such as [[1, 0], [0, 1]]")
    pairs = matrix.pairs("") if matrix.is_mapping else []
    rows = [row for _, row in pairs] or matrix.items("the matrix")
    cells = [row.items("a row") for row in rows]
    if not cells[0]:
        rows[0].fail("this row is empty.")

    def given(key: str) -> tuple[str, ...]:
        if key not in fields:
            return ()
        labels = _labels(fields[key].items(key), "a strategy")
        return labels or fields[key].fail(f'"{key}" is empty. Name them, or remove it.')

    named = _labels([key for key, _ in pairs], "a strategy") or given("rows")
    if named and len(named) != len(rows):
        found = f"names {counted(len(named), 'row')}, but the matrix has {len(rows)}"
        fields["rows"].fail(f'"rows" {found}. Is one missing?')
    row_labels = named or parts.distinct([""] * len(rows))
    width = len(cells[0])
    columns = given("columns") or (
        row_labels if width == len(rows) else parts.distinct([""] * width)
    )
    read = _PayoffReader(2)
    payoffs: dict[Profile, Payoffs] = {}
    for name, row, row_cells in zip(row_labels, rows, cells):
        values = [read(cell) for cell in row_cells]
        if len(values) != len(columns):
            expected = '"columns" names' if "columns" in fields else "the first row has"
            found = counted(len(values), "payoff")
            row.fail(f"this row has {found}, but {expected} {len(columns)}. Make them equal.")
        payoffs.update({(name, column): value for column, value in zip(columns, values)})
    rounds = fields["rounds"].whole("rounds", 1, MAX_ROUNDS) if "rounds" in fields else 1
    chances = [_chance(fields[k], k) if k in fields else 0.0 for k in _CHANCE_KEYS]
    return parts.matrix_maker((row_labels, columns), payoffs, rounds, *chances)


def _chance(node: Node, what: str) -> float:
    if not 0 <= (number := _number(node, what)) <= 1:
        node.refuse(what, "from 0 to 1, such as 0.05 for 5%")
    return float(number)


class _YamlTreeReader:
    def __init__(self, fields: Mapping[str, Node]) -> None:
        self.root = fields["tree"]
        seats = fields.get("seats")
        if seats is not None and seats.is_list and 0 < len(seats.value) <= parts.MAX_SEATS:
            self.seats = _labels(seats.items("seats"), "a seat's name")
        else:
            count = 2 if seats is None else seats.whole("seats", 1, parts.MAX_SEATS)
            self.seats = tuple(map(str, range(count)))
        self.payoffs = _PayoffReader(len(self.seats))
        self.named: dict[tuple[int, str], tuple[tree.InfoSet, Node]] = {}
        self.spellings: dict[tuple[int, str, frozenset[str]], str] = {}
        self.unnamed: list[tree.InfoSet] = []

    def read(self) -> Callable[..., Game]:
        root = self._node(self.root, self._fields(self.root, _NODE_KEYS), "")
        infosets = [infoset for infoset, _ in self.named.values()] + self.unnamed
        with self.root.blamed():
            return parts.tree_maker(root, len(self.seats), infosets)

    def _fields(self, node: Node, known: Sequence[str]) -> dict[str, Node]:
        if node.is_empty:
            node.fail("nothing follows here. Give a payoff or a node; is the file cut off?")
        return node.fields("a node", known) if node.is_mapping else {"payoff": node}

    def _node(self, node: Node, fields: Mapping[str, Node], route: str) -> tree.TreeNode:
        made = tree.TreeNode(payoffs=self.payoffs(fields["payoff"]) if "payoff" in fields else None)
        keys = fields.keys() - {"payoff", "probability"}
        if keys == {"chance"}:
            self._chance(made, fields["chance"], route)
        elif keys - {"infoset"} == {"seat", "actions"}:
            branches = self._branches(fields["actions"], "actions")
            made.infoset = self._infoset(fields, tuple(branches), route)
            for action, branch in branches.items():
                below = self._fields(branch, _NODE_KEYS)
                made.children[action] = self._node(branch, below, _further(route, action))
        elif keys or not made.payoffs:
            node.fail(
                f"this node has {' and '.join(fields) or 'no keys'}. A node needs either "
                '"seat" and "actions", or "chance", or only a "payoff".'
            )
        return made

    def _branches(self, node: Node, what: str) -> dict[str, Node]:
        if not node.is_mapping or not node.value:
            node.refuse(what, "a mapping from each action to what follows, such as {L: 1, R: 0}")
        keys, values = zip(*node.pairs(what))
        return dict(zip(_labels(keys, "an action"), values))

    def _chance(self, made: tree.TreeNode, node: Node, route: str) -> None:
        branches = self._branches(node, "chance")
        below = {a: self._fields(b, (*_NODE_KEYS, "probability")) for a, b in branches.items()}
        missing = [action for action in branches if "probability" not in below[action]]
        if 0 < len(missing) < len(branches):
            branches[missing[0]].fail(
                f'"{clip(missing[0], 60)}" has no probability. Give one to every branch of this '
                "chance node, or to none, which makes them equally likely."
            )
        probabilities = [
            Fraction(1, len(below)) if missing else _probability(fields["probability"])
            for fields in below.values()
        ]
        with node.blamed():
            made.chances = parts.chances_of(tuple(branches), probabilities)
        for action, branch in branches.items():
            made.children[action] = self._node(branch, below[action], _further(route, action))

    def _seat(self, node: Node) -> int:
        name = parts.label(node.text("seat"))
        if name not in self.seats:
            hint = suggestion(name, self.seats)
            node.fail(f'no seat is called "{clip(name, 60)}". {hint} The key "seats" names them.')
        return self.seats.index(name)

    def _infoset(
        self, fields: Mapping[str, Node], actions: tuple[str, ...], route: str
    ) -> tree.InfoSet:
        seat = self._seat(fields["seat"])
        if "infoset" not in fields:
            self.unnamed.append(tree.InfoSet(seat, route or "start", actions))
            return self.unnamed[-1]
        node = fields["infoset"]
        name = parts.label(node.text("infoset"))
        # A slip here would split the set, and quietly let the seat see what it should not.
        loosely = " ".join(unicodedata.normalize("NFKC", name).casefold().rstrip(".,;").split())
        earlier = self.spellings.setdefault((seat, loosely, frozenset(actions)), name)
        if earlier != name:
            node.fail(
                f'the information set "{clip(name, 60)}" is spelt almost as "{clip(earlier, 60)}" '
                f"on line {_line(self.named[seat, earlier][1])}. Spell them alike if they are one "
                "set, or else make them differ more."
            )
        infoset, first = self.named.setdefault(
            (seat, name), (tree.InfoSet(seat, name, actions), node)
        )
        if set(actions) != set(infoset.actions):
            quoted = f'"{clip(name, 60)}"'
            node.fail(parts.differing_actions(quoted, actions, infoset.actions, _line(first)))
        return infoset


def _probability(node: Node) -> Exact:
    if isinstance(node.value, str) and node.value.endswith("%"):
        return Fraction(_number(Node(node.value[:-1], node.where), "a percentage"), 100)
    return _number(node, "a probability")


def _further(route: str, action: str) -> str:
    return clip(f"{route} {action}".lstrip(), 200)
