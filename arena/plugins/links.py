"""Links in what strangers hand in. Following one could show or copy the organiser's files."""

import os
from pathlib import Path

from arena.errors import ArenaError
from arena.files import files_of
from arena.text import printable


def refuse_link(path: Path, shown: str) -> None:
    if path.is_symlink():
        raise ArenaError(
            f"{printable(shown)} is a link, and links that are handed in are not followed. "
            "Give the file or folder itself."
        )


def refuse_links(path: Path, shown: str) -> None:
    """Refuse a link, or a folder with a link that leads out of it. No target is read or named."""
    refuse_link(path, shown)
    folder = os.path.realpath(path)
    for name, file in files_of(folder):
        if os.path.islink(file) and (
            os.path.isabs(os.readlink(file))
            or not Path(os.path.realpath(file)).is_relative_to(folder)
        ):
            raise ArenaError(
                f"{printable(f'{shown}/{name}')} is a link that leads out of the bot's folder. "
                "Put the file itself there."
            )
