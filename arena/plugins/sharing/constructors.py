"""Which class attributes `__init__` is sure to hide behind attributes of the instance.

With `history = []` in the class body, `self.history.append(x)` changes a shared list, unless
`__init__` has set `self.history` by then.
"""

import ast
from types import FunctionType

from arena.plugins.sharing.peeking import (
    class_attribute,
    class_dict,
    mro,
)
from arena.plugins.sharing.syntax import OwnFiles, positional


class Constructor:
    def __init__(self, cls: type, files: OwnFiles) -> None:
        self._cls, self._files = cls, files
        self._assigned: set[str] = set()
        self._early: set[ast.AST] = set()
        """Reads that can happen before their attribute is set."""
        self._followed: set[ast.AST] = set()
        self._searched: set[ast.AST] = set()
        fields = class_attribute(cls, "__dataclass_fields__")
        if type(fields) is dict and not self._definition(class_attribute(cls, "__init__")):
            self._follow("__post_init__", mro(cls))
        else:
            self._follow("__init__", mro(cls))

    def hides(self, name: str, read: ast.AST) -> bool:
        return name in self._assigned and read not in self._early

    def _definition(self, member: object) -> ast.FunctionDef | None:
        member = member.fget if type(member) is property else member
        if type(member) is FunctionType and member.__code__.co_filename in self._files:
            for node in self._files.definitions(member.__code__):
                if isinstance(node, ast.FunctionDef) and positional(node):
                    return node
        return None

    def _follow(self, name: str, bases: tuple[type, ...]) -> bool:
        """Go through a method that is sure to run. False if what comes after it is in doubt."""
        while bases and name not in class_dict(bases[0]):
            bases = bases[1:]
        node = self._definition(class_dict(bases[0])[name]) if bases else None
        if node is None or node in self._followed:
            return name == "__init__"
        self._followed.add(node)
        return self._block(node.body, positional(node)[0], bases)

    def _block(self, body: list[ast.stmt], me: str, bases: tuple[type, ...]) -> bool:
        return all(self._statement(statement, me, bases) for statement in body)

    def _statement(self, node: ast.stmt, me: str, bases: tuple[type, ...]) -> bool:
        match node:
            case ast.Expr(ast.Call(ast.Attribute(owner, name), args, keywords)):
                after = {me: mro(self._cls), "super()": bases[1:]}.get(ast.unparse(owner))
                if after and self._definition(class_attribute(self._cls, name)):
                    sure = all(self._note_reads(each, me) for each in (*args, *keywords))
                    return sure and self._follow(name, after)
            case ast.If(test, body, orelse):
                before = set(self._assigned)
                sure = self._note_reads(test, me) and self._block(body, me, bases)
                in_body, self._assigned = self._assigned, before
                sure = sure and self._block(orelse, me, bases)
                self._assigned &= in_body
                return sure
        if not self._note_reads(node, me) or any(isinstance(n, ast.Return) for n in ast.walk(node)):
            return False
        targets: list[ast.expr] = []
        if isinstance(node, ast.Assign):
            targets = [part for each in node.targets for part in getattr(each, "elts", [each])]
        elif isinstance(node, ast.AnnAssign) and node.value:
            targets = [node.target]
        for target in targets:
            if isinstance(target, ast.Attribute) and ast.unparse(target.value) == me:
                self._assigned.add(target.attr)
        return True

    def _note_reads(self, code: ast.AST, me: str) -> bool:
        """Note what `code` and the methods that it names read. False if `self` is handed on."""
        nodes = list(ast.walk(code))
        reads = [node for node in nodes if isinstance(node, ast.Attribute)]
        self._early.update(node for node in reads if node.attr not in self._assigned)
        owners = {node.value for node in reads}
        if any(isinstance(n, ast.Name) and n.id == me and n not in owners for n in nodes):
            return False
        for name in {node.attr for node in reads}:
            for base in mro(self._cls):
                method = self._definition(class_dict(base).get(name))
                if method and method not in self._searched:
                    self._searched.add(method)
                    if not self._note_reads(method, positional(method)[0]):
                        return False
        return True
