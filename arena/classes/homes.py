"""Which modules a bot's process can import for itself, and which must travel with a class."""

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

from arena.classes.restoring import SHARED


@dataclass(frozen=True)
class Homes:
    installed: Sequence[Path]
    """The folders whose modules every process imports under their own names."""
    library: Path | None = None
    """The workspace's, if it has one."""
    game: ModuleType | None = None
    """The module of the game's Python file. A bot must see its classes, and not copies of them."""
    game_name: str = ""
    of_the_game: Mapping[int, tuple[str, int]] = field(default_factory=dict)
    """If the game was a class too: by the id of what it shares, its module and its place there."""

    def is_installed(self, name: str) -> bool:
        if name == "__main__" or (module := sys.modules.get(name)) is None:
            return False
        if (file := _file_of(module)) is None:
            return getattr(module, "__spec__", None) is not None or self._has_installed_parent(name)
        return any(file.is_relative_to(folder) for folder in self.installed)

    def _has_installed_parent(self, name: str) -> bool:
        return "." in name and self.is_installed(name.rpartition(".")[0])

    def import_name(self, name: str) -> str | None:
        """For the game's file, or one of the library's: what to import in its place."""
        file = _file_of(sys.modules.get(name))
        if name == "__main__" or file is None:
            return None
        if self.game and file.name == f"{self.game_name}.py":
            return None if hasattr(self.game, SHARED) else self.game.__name__
        if self.library and file.is_relative_to(self.library):
            parts = file.relative_to(self.library.parent).with_suffix("").parts
            return ".".join(parts).removesuffix(".__init__")
        return None


def _file_of(module: ModuleType | None) -> Path | None:
    """For a package with no __init__.py, its folder."""
    held = vars(module) if module else {}
    file = held.get("__file__") or next(iter(held.get("__path__") or ()), None)
    return Path(os.path.realpath(file)) if isinstance(file, str) else None
