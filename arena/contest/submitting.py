"""Copying a checked bot into bots/."""

import os
import shutil
import tempfile
from pathlib import Path

from arena.errors import ArenaError
from arena.files import remove_tree
from arena.plugins.finding import BotFinder, folded, game_folder
from arena.plugins.links import refuse_links
from arena.plugins.source import PYTHON_ENTRY, Entry


class Submission:
    """Making one refuses whatever can be refused before the bot is run."""

    def __init__(self, finder: BotFinder, entry: Entry, *, replace: bool) -> None:
        self.folder = finder.workspace / "bots" / game_folder(finder.game_name)
        # As a file, a bot named "bot" would make the game's whole folder look like one bot.
        self.as_folder = entry.source.is_folder or folded(f"{entry.name}.py") == PYTHON_ENTRY
        self.target = self.folder / (entry.name if self.as_folder else f"{entry.name}.py")
        self.shown = self.target.relative_to(finder.workspace).as_posix()
        source = Path(entry.source.path)
        self.in_place = source == self.target.resolve()
        if not self.folder.resolve().is_relative_to((finder.workspace / "bots").resolve()):
            raise ArenaError(f"{self.folder} is a link that leads out of bots/. Make it a folder.")
        if self.folder.resolve().is_relative_to(source):
            raise ArenaError(
                f"{entry.source.shown} holds bots/ itself. Give the bot its own folder."
            )
        refuse_links(source, entry.source.shown)
        taken = finder.paths(entry.name)
        self.replaced = [path for path in taken if path.parent == self.folder]
        self.notes = []
        if replace and not taken:
            self.notes.append(f'No bot was named "{entry.name}", so none is replaced. See --name.')
        if not self.folder.parent.is_dir():
            self.notes.append(f"There was no bots/ in {finder.workspace}, so it is new there.")
        if os.path.lexists(self.target) and self.target not in self.replaced:
            raise ArenaError(
                f"{self.shown} is there already, and is not a bot. Use another --name."
            )
        if taken and not replace and not self.in_place:
            used = next(name for name in finder.names() if folded(name) == folded(entry.name))
            raise ArenaError(
                f'there is a bot named "{used}" for {finder.game_name} already. Use --name for '
                "another name, or --replace to take its place."
            )

    def enter(self, copy: Entry) -> None:
        """Put the checked copy in its place. If that fails, the old bot stays."""
        if self.in_place:
            return
        self.folder.mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(prefix=".submit-", dir=self.folder))
        try:
            if copy.source.is_folder:
                shutil.copytree(copy.source.path, staging / "new", symlinks=True)
            elif self.as_folder:
                (staging / "new").mkdir()
                shutil.copyfile(copy.source.path, staging / "new" / PYTHON_ENTRY)
            else:
                shutil.copyfile(copy.source.path, staging / "new")
            moved = []
            try:
                for index, old in enumerate(self.replaced):
                    moved.append((old.rename(staging / str(index)), old))
                (staging / "new").rename(self.target)
            except BaseException:
                for aside, old in moved:
                    aside.rename(old)
                raise
        finally:
            remove_tree(staging)
