"""Where bots live, and what they are called. Nothing here runs a bot's code."""

import os
import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from arena.errors import ArenaError, suggestion
from arena.plugins.source import PROGRAM_ENTRY, PYTHON_ENTRY, BotSource, Entry

MAX_NAME = 64
_PACKAGE = Path(__file__).resolve().parents[1]


def shipped(folder: str) -> Path:
    """The shipped `bots` or `tournaments`: inside a wheel, or beside the package in a clone."""
    beside = _PACKAGE.parent / folder
    return beside if not (_PACKAGE / "shipped").is_dir() else _PACKAGE / "shipped" / folder


def game_folder(game_name: str) -> str:
    """The folder under bots/ for a game: `openspiel:chess` has `openspiel_chess`."""
    return re.sub(r"[:/\\]", "_", game_name)


def normal(name: str) -> str:
    # macOS spells the ë of a file's name as two characters.
    return unicodedata.normalize("NFC", name)


def folded(name: str) -> str:
    return normal(name).casefold()


def _in_names(character: str) -> bool:
    return character in "_-" or unicodedata.category(character)[0] in "LNM"


def is_legal(name: str) -> bool:
    fits = 0 < len(name) <= MAX_NAME and all(map(_in_names, name))
    return fits and name[0].isalnum() and folded(name) != "all"


def legal_name(messy: str) -> str:
    """`My Bot (final).py` becomes `My_Bot_final`."""
    words = "".join(c if _in_names(c) else " " for c in normal(without_suffix(messy))).split()
    name = "_".join(words)
    while name and not name[0].isalnum():
        name = name[1:]
    name = name[:MAX_NAME]
    return name if is_legal(name) else f"{name}_bot".lstrip("_")


def require_legal(name: str) -> str:
    if not is_legal(normal(name)):
        raise ArenaError(
            f'"{name}" cannot name a bot: a name is up to {MAX_NAME} letters, digits, _ and -, '
            f'starts with a letter or digit, and is not "all". Try "{legal_name(name)}".'
        )
    return normal(name)


def without_suffix(name: str) -> str:
    return name[:-3] if name.lower().endswith(".py") else name


def is_bot(path: Path) -> bool:
    if path.is_dir():
        return os.path.isfile(path / PYTHON_ENTRY) or os.path.isfile(path / PROGRAM_ENTRY)
    return path.suffix.lower() == ".py" and path.is_file()


def bots_in(folder: Path) -> Iterator[tuple[str, Path]]:
    """A messy file name is no error: the bot goes by the name that `submit` would give it."""
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if not path.name.startswith(("_", ".")) and is_bot(path):
            yield legal_name(path.name), path


class Shelf:
    """The bots that one game can use from one workspace."""

    def __init__(self, game_name: str, workspace: Path | None = None) -> None:
        self.game_name = game_name
        self.workspace = (workspace or Path.cwd()).resolve()

    @cached_property
    def _folders(self) -> list[dict[str, list[tuple[str, Path, str]]]]:
        """For each folder in the order of search: folded name -> (name, path, shown path)."""
        folders = []
        own = game_folder(self.game_name)
        for root, within in (
            (self.workspace / "bots", (own, "", "any")),
            (shipped("bots"), (own, "any")),
        ):
            for part in within:
                found: dict[str, list[tuple[str, Path, str]]] = {}
                for name, path in bots_in(root / part):
                    shown = normal((Path("bots") / part / path.name).as_posix())
                    found.setdefault(folded(name), []).append((name, path, shown))
                folders.append(found)
        return folders

    def all(self) -> list[str]:
        """What `all` means: the workspace's bots for this game, and those directly in bots/."""
        return self._names(2)

    def names(self) -> list[str]:
        return self._names(len(self._folders))

    def _names(self, depth: int) -> list[str]:
        found = {
            k: v[0][0] for folder in reversed(self._folders[:depth]) for k, v in folder.items()
        }
        return [found[key] for key in sorted(found)]

    def paths(self, name: str) -> list[Path]:
        """Everything that goes by this name, the one in use first."""
        return [path for folder in self._folders for _, path, _ in folder.get(folded(name), ())]

    def find(self, name: str) -> Entry:
        wanted = without_suffix(name.strip())
        for folder in self._folders:
            match folder.get(folded(wanted)) or folder.get(folded(legal_name(wanted))):
                case [(own_name, path, shown)]:
                    return Entry(own_name, BotSource.read(path, shown))
                case [first, second, *_]:
                    raise ArenaError(f"{first[2]} and {second[2]} have the same name. Rename one.")
        hint = suggestion(wanted, self.names())
        raise ArenaError(f'no bot named "{wanted}" for {self.game_name}. {hint}')

    def find_or_read(self, name_or_path: str | os.PathLike[str]) -> Entry:
        """A bot by its path, which need not be in bots/, or else by its name."""
        text = os.fspath(name_or_path)
        path = Path(os.path.abspath(self.workspace / text))
        if (
            path.name in (PYTHON_ENTRY, PROGRAM_ENTRY)
            and path.is_file()
            and path.parent != self.workspace
        ):
            path = path.parent
        if is_bot(path):
            inside = path.is_relative_to(self.workspace)
            shown = path.relative_to(self.workspace).as_posix() if inside else path.name
            return Entry(legal_name(path.name), BotSource.read(path, normal(shown)))
        if os.sep not in text and "/" not in text:
            return self.find(text)
        if not path.exists():
            raise ArenaError(f"{text}: no such file or folder.")
        raise ArenaError(
            f"{text}: a bot is a .py file, or a folder with a {PYTHON_ENTRY} or {PROGRAM_ENTRY}."
        )
