"""Imports that mean one thing in a bot's or a game's files, and nothing elsewhere in the process.

Such files run under private module names, with an `__import__` of their own that leads there.
"""

import builtins
import os
import sys
from collections.abc import Mapping, Sequence
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

from arena.decoding import compilable
from arena.games import library


class OwnLoader(SourceFileLoader):
    """Always compiles the source: a .pyc could be stale, or differ from what was reviewed."""

    def __init__(self, name: str, path: str, own_builtins: dict[str, Any]) -> None:
        super().__init__(name, path)
        self.own_builtins = own_builtins

    def get_code(self, fullname: str) -> CodeType:
        return compile(compilable(self.get_data(self.path)), self.path, "exec", dont_inherit=True)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self.own_builtins
        super().exec_module(module)


class OwnImports:
    """Both mappings lead from the name that is imported to the module's real one. The `fallbacks`
    are for names that nothing installed has."""

    def __init__(self, routes: Mapping[str, str], fallbacks: Mapping[str, str]) -> None:
        self.routes, self.fallbacks = routes, fallbacks
        self.builtins = {**vars(builtins), "__import__": self._import}

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top, dot, rest = name.partition(".")
        if (real := self.routes.get(top)) is None or level:
            try:
                return builtins.__import__(name, globals, locals, fromlist, level)
            except ModuleNotFoundError as error:
                if error.name != top or (real := self.fallbacks.get(top)) is None:
                    raise
        module = builtins.__import__(real + dot + rest, globals, locals, fromlist)
        if fromlist == [] and sys.modules.get(name, module).__name__.startswith("_arena_"):
            # Only C code passes a list. It is pickle, which then looks in sys.modules itself.
            sys.modules[name] = sys.modules[real + dot + rest]
        return module if fromlist else sys.modules[real]


class FolderAsPackage:
    """Once made, it lets `package` be imported. A module that `twin`, another package of the same
    folder, has already run is not run again."""

    def __init__(self, package: str, folder: str, imports: OwnImports, twin: str = "") -> None:
        self._package, self._folder, self._imports, self._twin = package, folder, imports, twin
        sys.meta_path.insert(0, self)

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, dot, inner = fullname.partition(".")
        if package != self._package:
            return None
        if not inner:
            return self._root()
        if self._twin and (module := sys.modules.get(self._twin + dot + inner)):
            return ModuleSpec(fullname, _Alias(module))
        spec = PathFinder.find_spec(fullname, path)
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = OwnLoader(fullname, spec.loader.path, self._imports.builtins)
        return spec

    def _root(self) -> ModuleSpec:
        spec = ModuleSpec(self._package, None, is_package=True)
        spec.submodule_search_locations = [self._folder]
        if os.path.isfile(init := os.path.join(self._folder, "__init__.py")):
            spec.loader = OwnLoader(self._package, init, self._imports.builtins)
            spec.origin, spec.has_location = init, True
        return spec


class _Alias(Loader):
    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = self._module


def routes_into(package: str, folder: str) -> dict[str, str]:
    return {
        (name := entry.name.removesuffix(".py")): f"{package}.{name}"
        for entry in os.scandir(folder)
        if entry.name.endswith(".py") or (entry.is_dir() and _holds_python(entry.path))
    }


def _holds_python(folder: str) -> bool:
    return any(name.endswith(".py") for name in os.listdir(folder))


def library_package(owner: str) -> str:
    """`owner` is the private name of a bot's or a game's module."""
    return f"{owner}_{library.NAME}"


def open_library(
    owner: str, digest: str | None, fallbacks: Mapping[str, str], twin: str = ""
) -> dict[str, str]:
    """Give `owner` a library of its own, and return the routes into it."""
    if (folder := library.copy_of(digest)) is None:
        return {}
    package = library_package(owner)
    routes = routes_into(package, folder) | {library.NAME: package}
    # Otherwise a library/random.py would change the meaning of every bot's `import random`.
    routes = {k: v for k, v in routes.items() if k not in sys.stdlib_module_names and k != "arena"}
    FolderAsPackage(package, folder, OwnImports(routes, fallbacks), twin)
    return routes
