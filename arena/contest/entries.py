"""The files of the uploads, each kept once under its digest, and their copies in bots/."""

import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from arena.contest.record import contests_root
from arena.contest.submitting import Submission
from arena.errors import ArenaError
from arena.files import digest_of_files, flush_to_disk
from arena.games.interface import Game
from arena.plugins.finding import BotFinder, folded, game_folder, normal
from arena.plugins.source import BotSource, Entry

_FOLDER = "entries"


def keep_files(contest_folder: Path, files: Mapping[str, bytes]) -> str:
    """Returns their digest, once they are on the disk. One file alone has an empty path."""
    (root := contest_folder / _FOLDER).mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".new-", dir=root) as holder:
        new = Path(holder, "new")
        for name, data in files.items():
            try:
                (new / name).parent.mkdir(parents=True, exist_ok=True)
                with open(new / name, "xb") as stream:
                    stream.write(data)
            except (FileExistsError, NotADirectoryError, IsADirectoryError, UnicodeError):
                raise ArenaError(f"the name {name} clashes with another of its files") from None
            # Any file in a folder may be the program to run.
            (new / name).chmod(0o755 if name else 0o644)
        digest = digest_of_files(str(new))
        if not _path_of(root, digest).exists():
            for folder, _, names in os.walk(holder):
                for name in ("", *names):
                    flush_to_disk(Path(folder, name))
            try:
                new.rename(root / (digest if new.is_dir() else f"{digest}.py"))
            except OSError:
                if not _path_of(root, digest).exists():  # or else another check was quicker
                    raise
            flush_to_disk(root)
    return digest


def _path_of(root: Path, digest: str) -> Path:
    return root / digest if (root / digest).is_dir() else root / f"{digest}.py"


def kept_path(contest_folder: Path, digest: str) -> Path:
    return _path_of(contest_folder / _FOLDER, digest).resolve()


def kept_source(contest_folder: Path, digest: str, game: Game, bot: str) -> BotSource:
    """Messages name it by the place that it has in bots/ when it plays."""
    path = kept_path(contest_folder, digest)
    if not path.exists():
        raise ArenaError(f"{path}, the code of {bot}, is gone. Import its download again.")
    name = bot if path.is_dir() else f"{bot}.py"
    return BotSource(str(path), normal(f"bots/{game_folder(game.name)}/{name}"), digest)


def is_an_entry(workspace: Path, path: Path) -> bool:
    """Whether this bot is an upload that some contest of the workspace keeps."""
    digest = digest_of_files(str(path))
    roots = contests_root(workspace).glob(f"*/{_FOLDER}")
    return any(_path_of(root, digest).exists() for root in roots)


def put_in_bots(
    workspace: Path, game: Game, playing: Iterable[Entry], names: Iterable[str]
) -> list[str]:
    """Have bots/ hold these, and no upload under any other of the `names`. Returns the names of
    the bots there that were no upload, and so were moved to replaced/."""
    finder, moved = BotFinder(game.name, workspace), []
    folder, wanted = finder.workspace / "bots" / game_folder(game.name), set()
    for entry in playing:
        wanted.add(folded(entry.name))
        there = [path for path in finder.paths(entry.name) if path.parent == folder]
        if [digest_of_files(str(path)) for path in there] != [entry.source.digest]:
            is_kept = all(is_an_entry(workspace, path) for path in there)
            moved += [] if is_kept else [entry.name]
            Submission(finder, entry, game, replace=True).enter(entry, keep_the_old=not is_kept)
    for name in (name for name in names if folded(name) not in wanted):
        for path in finder.paths(name):
            if path.parent == folder and is_an_entry(workspace, path):
                # In one step, so that a kill leaves no half of a bot.
                with tempfile.TemporaryDirectory(prefix=".gone-", dir=folder) as holder:
                    path.rename(Path(holder, path.name))
    return moved
