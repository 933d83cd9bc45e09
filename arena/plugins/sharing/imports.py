"""Imports that are made in play, of libraries and of a folder bot's own modules."""

import ast
import os
import sys
from types import ModuleType
from typing import Any

from arena.games.library import is_in_a_library
from arena.plugins.sharing import reasons
from arena.plugins.sharing.attributes import Stated, attribute
from arena.plugins.sharing.flow import Flow, default_nodes
from arena.plugins.sharing.things import Function, Library, Shared, Value, one


def imported(flow: Flow, node: ast.Import | ast.ImportFrom, importer: str) -> dict[str, Value]:
    """The names that a statement in the file `importer` binds."""
    bound = {}
    for alias in node.names:
        if isinstance(node, ast.Import):
            top = alias.name.partition(".")[0]
            whole = _module(flow, alias.name, 0, importer)
            bound[alias.asname or top] = whole if alias.asname else _module(flow, top, 0, importer)
            if (
                top != alias.name
                and not alias.asname
                and _is_waiting(flow, _stem(flow, alias.name, 0, importer))
            ):
                bound[top] = one(reasons.imports_late(alias.name))
            continue
        inner = f"{node.module}.{alias.name}" if node.module else alias.name
        if _file(_stem(flow, inner, node.level, importer)):
            value = _module(flow, inner, node.level, importer)
        else:
            module = _module(flow, node.module or "", node.level, importer)
            value = attribute(flow, module, alias.name, node)
        bound[alias.asname or alias.name] = value
    return bound


def _stem(flow: Flow, name: str, level: int, importer: str) -> str | None:
    """Where the module would be among the bot's files, without ".py"."""
    if not flow.files.source.is_folder or is_in_a_library(importer):
        return None
    folder = flow.files.source.path if level == 0 else importer
    for _ in range(level):
        folder = os.path.dirname(folder)
    return os.path.join(folder, *filter(None, name.split("."))) if folder in flow.files else None


def _file(stem: str | None) -> str | None:
    paths = (os.path.join(stem, "__init__.py"), stem + ".py") if stem else ()
    return next(filter(os.path.isfile, paths), None)


def _loaded(flow: Flow, stem: str) -> ModuleType | None:
    inner = stem.removeprefix(flow.files.source.path).replace(os.sep, ".")
    return sys.modules.get(flow.live.package + inner)


def _is_waiting(flow: Flow, stem: str | None) -> bool:
    return bool(stem and _file(stem) and _loaded(flow, stem) is None)


def _module(flow: Flow, name: str, level: int, importer: str) -> Value:
    stem = _stem(flow, name, level, importer)
    if stem and (module := _loaded(flow, stem)) is not None:
        return flow.live.value(module, name)
    path = _file(stem)
    if stem is None or path is None:
        return one(reasons.imports_late(name) if level else Library(name))
    if ("module", path) not in flow.memo:
        stand_in = ModuleType(name)
        flow.memo["module", path] = one(Shared(f'the module "{name}"', ModuleType, (stand_in,)))
        # Importing a module also runs the `__init__.py` of its package.
        in_package = _is_waiting(flow, os.path.dirname(stem))
        if in_package or not _state(flow, path, vars(stand_in)):
            flow.memo["module", path] = one(reasons.imports_late(name))
    value: Value = flow.memo["module", path]
    if any(isinstance(each, reasons.Reason) for each in value):
        flow.report(reasons.imports_late(name))
    return value


def _state(flow: Flow, path: str, namespace: dict[str, Any]) -> bool:
    """Fill in the globals of a module that has not run, if it is only functions and literals."""
    try:
        for node in flow.files.tree(path).body:
            match node:
                case ast.FunctionDef(name, decorator_list=[]):
                    function = Function(node, path, namespace)
                    namespace[name] = Stated(one(function))
                    for key, default in default_nodes(function).items():
                        label = f'the default value of "{key}"'
                        value = flow.live.value(ast.literal_eval(default), label)
                        flow.add(value, function, "default", key)
                case ast.Assign([ast.Name(name)], literal) | ast.AnnAssign(
                    ast.Name(name), _, ast.expr() as literal
                ):
                    namespace[name] = ast.literal_eval(literal)
                case ast.Import() | ast.ImportFrom() if node.names[0].name != "*":
                    for name, value in imported(flow, node, path).items():
                        namespace[name] = Stated(value)
                case ast.If(test, orelse=[]) if ast.unparse(test) == "__name__ == '__main__'":
                    pass
                case ast.Expr(ast.Constant()):
                    pass
                case _:
                    return False
    except (SyntaxError, TypeError, ValueError):
        return False
    return True
