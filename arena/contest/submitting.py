"""Copying a checked bot into bots/, so that a kill at any moment leaves one version entered."""

import os
import shutil
from itertools import count
from pathlib import Path

from arena.errors import ArenaError
from arena.files import files_of, flush_to_disk, remove_tree
from arena.games.catalog import BUILT_IN
from arena.games.interface import Game
from arena.locks import locked
from arena.plugins.finding import (
    OUTGOING,
    BotFinder,
    bots_directly_in,
    folded,
    game_folder,
    legal_name,
    shipped,
    without_suffix,
)
from arena.plugins.links import refuse_links
from arena.plugins.source import PYTHON_ENTRY, BotSource, Entry

_INCOMING = ".incoming"
_PATIENCE_SECONDS = 60


class Submission:
    """Making one refuses whatever can be refused before the bot is run."""

    def __init__(self, finder: BotFinder, entry: Entry, game: Game, *, replace: bool) -> None:
        self._has_own_rules = game._is_a_python_file and game.name in BUILT_IN
        self._workspace, self._game_name = finder.workspace, finder.game_name
        self._name, self._replace = entry.name, replace
        self._folder = finder.workspace / "bots" / game_folder(finder.game_name)
        # As a file, a bot named "bot" would make the game's whole folder look like one bot.
        self._as_folder = entry.source.is_folder or folded(f"{entry.name}.py") == PYTHON_ENTRY
        self._target = self._folder / (entry.name if self._as_folder else f"{entry.name}.py")
        self.shown = self._target.relative_to(finder.workspace).as_posix()
        source = Path(entry.source.path)
        self._in_place = source == self._target.resolve()
        if not self._folder.resolve().is_relative_to((finder.workspace / "bots").resolve()):
            raise ArenaError(f"{self._folder} is a link that leads out of bots/. Make it a folder.")
        if self._folder.resolve().is_relative_to(source):
            raise ArenaError(
                f"{entry.source.shown} holds bots/ itself. Give the bot its own folder."
            )
        refuse_links(source, entry.source.shown)
        self.notes = []
        if not self._namesakes(finder) and replace:
            self.notes.append(f'No bot was named "{entry.name}", so none is replaced. See --name.')
        if not self._folder.parent.is_dir():
            self.notes.append(f"There was no bots/ in {finder.workspace}, so it is new there.")

    def _namesakes(self, finder: BotFinder) -> list[Path]:
        """The bots that have the name already. Raises if they may not be replaced."""
        taken = finder.paths(self._name)
        if self._has_own_rules:  # so the bots that are shipped for a game of its name are not its
            theirs = shipped("bots") / self._game_name
            taken = [path for path in taken if path.parent == self._folder or path.parent != theirs]
        if os.path.lexists(self._target) and self._target not in taken:
            raise ArenaError(
                f"{self.shown} is there already, and is not a bot. Use another --name."
            )
        if taken and not self._replace and not self._in_place:
            used = next(name for name in finder.names() if folded(name) == folded(self._name))
            raise ArenaError(
                f'there is a bot named "{used}" for {finder.game_name} already. Use --name for '
                "another name, or --replace to take its place."
            )
        return taken

    def enter(self, copy: Entry, *, keep_the_old: bool = True) -> None:
        """Put the checked copy in its place. If that fails, the old bot stays."""
        if self._in_place:
            return
        busy = "another submit has not finished. Wait for it, and give the command again."
        with locked(self._folder.parent, busy, _PATIENCE_SECONDS):
            self._folder.mkdir(exist_ok=True)
            self._tidy_up()
            # Another submit may have taken the name while this bot was being checked.
            taken = self._namesakes(BotFinder(self._game_name, self._workspace))
            try:
                new = self._stage(copy)
                replaced = [path for path in taken if path.parent == self._folder]
                for old in replaced if keep_the_old else ():
                    self._keep(old, new)
                self._swap(replaced, new)
            finally:
                self._tidy_up()

    def _stage(self, copy: Entry) -> Path:
        (self._folder / _INCOMING).mkdir()
        new = self._folder / _INCOMING / self._target.name
        wrapped = self._as_folder and not copy.source.is_folder
        _copy_to_disk(Path(copy.source.path), new / PYTHON_ENTRY if wrapped else new)
        return new

    def _keep(self, old: Path, new: Path) -> None:
        if BotSource.read(old, "").digest == BotSource.read(new, "").digest:
            return
        folder = self._workspace / "replaced" / self._folder.name
        used = {without_suffix(path.name) for path in folder.glob("*")}
        name = next(name for n in count(1) if (name := f"{self._name}.{n}") not in used)
        kept = folder / (name if old.is_dir() else f"{name}.py")
        _copy_to_disk(old, draft := self._folder / _INCOMING / f".{name}")
        folder.mkdir(parents=True, exist_ok=True)
        shutil.move(draft, kept)
        flush_to_disk(folder)
        self.notes.append(f"The version that it replaces is in {kept.relative_to(self._workspace)}")

    def _swap(self, replaced: list[Path], new: Path) -> None:
        """Only a file can take another's place in one step. A bot that is moved aside is still
        found there, until the new one is in."""
        for old in replaced:
            if old != self._target or self._as_folder:
                (self._folder / OUTGOING).mkdir(exist_ok=True)
                old.rename(self._folder / OUTGOING / old.name)
        os.replace(new, self._target)
        flush_to_disk(self._folder)

    def _tidy_up(self) -> None:
        """After this submit, and after an earlier one that was killed."""
        for path in (self._folder / OUTGOING).glob("*"):
            entered = {folded(name) for name, _ in bots_directly_in(self._folder)}
            if folded(legal_name(path.name)) not in entered:
                path.rename(self._folder / path.name)
        remove_tree(self._folder / OUTGOING)
        remove_tree(self._folder / _INCOMING)


def _copy_to_disk(source: Path, target: Path) -> None:
    target.parent.mkdir(exist_ok=True)
    if source.is_dir():
        shutil.copytree(source, target, symlinks=True)
    else:
        shutil.copyfile(source, target)
    for _, file in files_of(str(target)):
        if not os.path.islink(file):
            flush_to_disk(Path(file))
