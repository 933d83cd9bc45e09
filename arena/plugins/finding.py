"""Where bots live, and what they are called. Nothing here runs a bot's code."""

import os
import re
import unicodedata
from functools import cached_property, lru_cache
from pathlib import Path

from arena.errors import ArenaError, suggestion
from arena.plugins.links import refuse_link, refuse_links
from arena.plugins.source import PROGRAM_ENTRY, PYTHON_ENTRY, BotSource, Entry

MAX_NAME = 64
OUTGOING = ".outgoing"
"""Beside a game's bots: the folder where `submit` puts one while it moves the successor in."""
_NEVER_BOTS = ("war", "durak", "nim_rand", "pig", "micro_poker")
"""In bots/, a folder with one of these names is a game's. A later game's name may be a bot's."""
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


@lru_cache(maxsize=10_000)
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


def bots_in(folder: Path) -> list[tuple[str, Path]]:
    """With any that `submit` has moved aside, for as long as nothing has taken their place."""
    bots = bots_directly_in(folder)
    if outgoing := bots_directly_in(folder / OUTGOING):
        names = {folded(name) for name, _ in bots}
        bots += [(name, path) for name, path in outgoing if folded(name) not in names]
    return bots


def bots_directly_in(folder: Path) -> list[tuple[str, Path]]:
    """A messy file name is no error: the bot goes by the name that `submit` would give it."""
    try:
        paths = sorted(folder.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return []
    return [
        (legal_name(path.name), path)
        for path in paths
        if not path.name.startswith(("_", ".")) and is_bot(path)
    ]


class BotFinder:
    """The bots that one game can use from one workspace."""

    def __init__(self, game_name: str, workspace: Path) -> None:
        self.game_name = game_name
        self.workspace = workspace.resolve()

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
                    if not part and path.name in (own, "any", *_NEVER_BOTS):
                        continue  # a game's folder, even if one of its bots is a bot.py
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
        if os.path.isfile(self.workspace / f"{wanted}.py"):
            hint = f"There is a file {wanted}.py outside bots/: arena submit enters it."
        raise ArenaError(f'no bot named "{wanted}" for {self.game_name}. {hint}')

    def find_or_read(self, name_or_path: str | os.PathLike[str]) -> Entry:
        """A bot by its path, which need not be in bots/, or else by its name."""
        text = self._with_suffix(os.fspath(name_or_path))
        named = Path(os.path.abspath(self.workspace / text))
        # A bot.py elsewhere is one file: the folder around it may hold anything, other bots too.
        entered = named in [
            path / PYTHON_ENTRY for path in self.paths(legal_name(named.parent.name))
        ]
        if named.is_file() and (entered or named.name == PROGRAM_ENTRY):
            named = named.parent
        if is_bot(path := _unwrapped(named)):
            return Entry(legal_name(named.name), BotSource.read(path, self._shown(path)))
        if "/" not in text and (not named.exists() or self.paths(without_suffix(text))):
            return self.find(text)
        raise ArenaError(f"{text}: {why_not_a_bot(named)}")

    def find_handed_in(self, name_or_path: str) -> Entry:
        """As `find_or_read`, for what may be a stranger's: only links in bots/ are followed."""
        text = self._with_suffix(name_or_path)
        named = Path(os.path.abspath(self.workspace / text))
        if not named.is_relative_to(self.workspace / "bots"):
            self._refuse_links(named)
        return self.find_or_read(text)

    def _refuse_links(self, named: Path) -> None:
        refuse_link(named, self._shown(named))
        if named.name in (PYTHON_ENTRY, PROGRAM_ENTRY):
            refuse_link(named.parent, self._shown(named.parent))
        path = _unwrapped(named.parent if named.name == PROGRAM_ENTRY else named)
        if is_bot(path):
            refuse_links(path, self._shown(path))
        elif path.is_dir() and not self.paths(named.name):
            for inner in sorted(path.glob("[!_.]*")):
                refuse_link(inner, self._shown(inner))

    def _with_suffix(self, text: str) -> str:
        if os.path.lexists(self.workspace / text) or self.paths(text):
            return text
        return f"{text}.py" if os.path.isfile(self.workspace / f"{text}.py") else text

    def _shown(self, path: Path) -> str:
        inside = path.is_relative_to(self.workspace) and path != self.workspace
        return normal(path.relative_to(self.workspace).as_posix() if inside else path.name)

    def strays(self) -> list[str]:
        """For each thing among this game's bots that `all` leaves out, a line that says why."""
        folder = self.workspace / "bots" / game_folder(self.game_name)
        return [
            f"{path.relative_to(self.workspace)} is left out: {why_not_a_bot(path)}"
            for path in sorted(folder.glob("[!_.]*"))
            if not is_bot(path) and path.suffix.lower() != ".md"
        ]


def _unwrapped(path: Path) -> Path:
    """A zip file often unpacks into a folder that holds only the bot's own folder."""
    if path.is_dir() and not is_bot(path):
        inside = list(path.glob("[!_.]*"))
        if len(inside) == 1 and inside[0].is_dir() and not inside[0].is_symlink():
            return _unwrapped(inside[0])
    return path


def why_not_a_bot(path: Path) -> str:
    if not path.exists():
        return "no such file or folder."
    if is_bot(_unwrapped(path)):
        return "the bot is in a folder inside it. `arena submit` takes it as it is."
    if path.is_dir():
        return f"a bot's folder needs a {PYTHON_ENTRY}, or a {PROGRAM_ENTRY}. Rename its main file."
    cures = {".zip": "Unpack it first.", ".ipynb": "Export the notebook as a .py file."}
    other = (
        f"Data goes in its bot's folder, and other languages need a folder with a {PROGRAM_ENTRY}."
    )
    return f"a bot is a .py file or a folder. {cures.get(path.suffix.lower(), other)}"
