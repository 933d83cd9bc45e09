"""The syntax trees of a bot's files and the library's, and the way from a function to its tree."""

import ast
import os
from collections.abc import Iterator
from pathlib import Path
from types import CodeType

from arena.classes.restoring import listing_of
from arena.decoding import compilable
from arena.games.library import as_in_the_workspace, is_in_a_library
from arena.plugins.sharing.reasons import TooLargeError
from arena.plugins.source import BotSource

MAX_BYTES = 400_000
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


class OwnFiles:
    """Parses a file only when asked to, so a module of nothing but data costs nothing."""

    def __init__(self, source: BotSource) -> None:
        self.source = source
        self.texts: dict[str, str] = {}
        self._trees: dict[str, ast.Module] = {}
        self._by_line: dict[tuple[str, int], list[Definition]] = {}

    def __contains__(self, path: object) -> bool:
        if type(path) is not str:
            return False
        return (path + os.sep).startswith(self.source.path + os.sep) or is_in_a_library(path)

    def shown(self, path: str) -> str:
        if is_in_a_library(path):
            return as_in_the_workspace(path)
        return self.source.shown + path.removeprefix(self.source.path).replace(os.sep, "/")

    def text(self, path: str) -> str:
        if (listing := listing_of(path)) is not None:
            return "\n".join(listing)
        if path not in self.texts:
            if os.path.getsize(path) + sum(map(len, self.texts.values())) > MAX_BYTES:
                raise TooLargeError
            self.texts[path] = str(compilable(Path(path).read_bytes()))
        return self.texts[path]

    def tree(self, path: str) -> ast.Module:
        if path not in self._trees:
            self._trees[path] = ast.parse(self.text(path))
            self._index(path, self._trees[path])
        return self._trees[path]

    def definitions(self, code: CodeType) -> list[Definition]:
        """What `code` may have been compiled from: a line can hold several lambdas."""
        self.tree(code.co_filename)
        names = code.co_varnames[: code.co_argcount]
        on_line = self._by_line.get((code.co_filename, code.co_firstlineno), [])
        return [node for node in on_line if tuple(positional(node)) == names]

    def _index(self, path: str, tree: ast.Module) -> None:
        """Note where each function starts, and spell `self.__x` as Python does."""
        pending: list[tuple[ast.AST, str]] = [(tree, "")]
        while pending:
            node, owner = pending.pop()
            if isinstance(node, ast.ClassDef):
                owner = node.name.lstrip("_")
            elif isinstance(node, Definition):
                first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
                self._by_line.setdefault((path, first), []).append(node)
            elif isinstance(node, ast.Attribute) and owner and node.attr[:2] == "__":
                node.attr = node.attr if node.attr[-2:] == "__" else f"_{owner}{node.attr}"
            pending += [(child, owner) for child in ast.iter_child_nodes(node)]


class Scope:
    """The names that one function binds or declares."""

    def __init__(self, definition: Definition) -> None:
        args = definition.args
        others = [each.arg for each in (args.vararg, args.kwarg, *args.kwonlyargs) if each]
        self.params = [*positional(definition), *others]
        self.globals: set[str] = set()
        self.nonlocals: set[str] = set()
        self.yields = False
        bound = set(self.params)
        for node in _own_nodes(definition):
            match node:
                case ast.Name(name, ast.Store() | ast.Del()) | ast.FunctionDef(name):
                    bound.add(name)
                case ast.ExceptHandler(name=str(name)) | ast.MatchAs(name=str(name)):
                    bound.add(name)
                case ast.MatchStar(str(name)) | ast.MatchMapping(rest=str(name)):
                    bound.add(name)
                case ast.alias(name, asname):
                    bound.add(asname or name.partition(".")[0])
                case ast.Global(names):
                    self.globals.update(names)
                case ast.Nonlocal(names):
                    self.nonlocals.update(names)
                case ast.Yield() | ast.YieldFrom():
                    self.yields = True
        self.locals = bound - self.globals - self.nonlocals


def _own_nodes(definition: Definition) -> Iterator[ast.AST]:
    """The body, less nested functions and the variables of comprehensions."""
    body = definition.body
    pending: list[ast.AST] = [*body] if isinstance(body, list) else [body]
    while pending:
        yield (node := pending.pop())
        if isinstance(node, ast.comprehension):
            pending += node.ifs
        elif not isinstance(node, Definition | ast.ClassDef | ast.Name | ast.Constant):
            pending += ast.iter_child_nodes(node)


def positional(definition: Definition) -> list[str]:
    return [each.arg for each in (*definition.args.posonlyargs, *definition.args.args)]


def constant_key(node: ast.AST | None) -> str | int | None:
    """The value of a literal string or whole number."""
    return (
        node.value if isinstance(node, ast.Constant) and isinstance(node.value, str | int) else None
    )


def constant_start(node: ast.AST | None) -> str:
    """What a computed string is sure to start with, as in `"play_" + phase`."""
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.BinOp(first, ast.Add()) | ast.JoinedStr([first, *_]):
            return constant_start(first)
    return ""
