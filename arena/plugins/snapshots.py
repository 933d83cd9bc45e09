"""Private copies of bots, so that editing a file during a run changes nothing in it."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from arena.errors import ArenaError
from arena.files import files_of
from arena.plugins.source import BotSource, Entry


def moved(entry: Entry, root: Path) -> Entry:
    """The entry as it is found among the snapshots under `root`."""
    path = root / "bots" / entry.source.digest / os.path.basename(entry.source.path)
    return replace(entry, source=replace(entry.source, path=str(path)))


def snapshot(entry: Entry, root: Path) -> Entry:
    """Copy the bot under `root`. Links stay links, so that they open nothing to it."""
    copy, source = moved(entry, root), entry.source
    if os.path.lexists(copy.source.path):
        return copy
    readable = True
    for name, file in files_of(source.path):
        target = Path(copy.source.path, name)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            shutil.copy(file, target, follow_symlinks=False)
        except (PermissionError, FileNotFoundError):
            readable = False  # the bot's own load fault, not the run's end
    if readable and BotSource.read(copy.source.path, source.shown).digest != source.digest:
        raise ArenaError(f"{source.shown} changed while it was being read. Try again.")
    return copy
