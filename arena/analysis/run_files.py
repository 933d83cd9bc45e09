"""The files that a run used, written out again from the store."""

import json
from dataclasses import asdict
from pathlib import Path

from arena.errors import ArenaError
from arena.games import library
from arena.store.database import Store
from arena.store.description import Description
from arena.store.sources import has_source, restore_source


def write_run_files(store: Store, about: Description, folder: Path) -> list[str]:
    """Returns the names of the bots whose files the store lacks."""
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise ArenaError(f"{folder} is there already. Give a new or an empty folder.")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for shown, digest in {note.shown: note.digest for note in about.bots}.items():
        restore_source(store.db, digest, folder / shown)
    if about.game.library:
        restore_source(store.db, about.game.library, folder / library.NAME)
    settings = asdict(about)
    if (text := settings["game"].pop("text")) is not None:
        (folder / about.game.source).write_text(text, encoding="utf-8")
    if about.openings and about.openings.file:
        text = settings["openings"].pop("text")
        (folder / Path(about.openings.file).name).write_text(text, encoding="utf-8")
    (folder / "run.json").write_text(json.dumps(settings, indent=2) + "\n", encoding="utf-8")
    return [note.name for note in about.bots if not has_source(store.db, note.digest)]
