"""A stored game together with its run, and that run's seed and bots."""

from dataclasses import dataclass
from pathlib import Path

from arena.errors import ArenaError
from arena.games.interface import Game
from arena.plugins.finding import bots_in, normal, shipped
from arena.plugins.source import BotSource, Entry
from arena.replays.played import Played
from arena.store.database import Store
from arena.store.description import Description


@dataclass(frozen=True)
class Replay:
    workspace: Path
    about: Description
    folder: Path
    game: Game
    played: Played
    notes: list[str]
    """Reasons to doubt that this is the very game that the tournament counted."""


def seed_of(replay: Replay) -> int:
    if replay.about.seed is not None:
        return replay.about.seed
    with Store(replay.folder) as store:
        return store.secret_seed()


def entry_now(replay: Replay, name: str) -> tuple[Entry, bool]:
    """A bot of the run as it is today, and whether it has changed since."""
    note = next(note for note in replay.about.bots if note.name == name)
    shown = Path(note.shown)
    folders = replay.workspace / shown.parent, shipped("bots").parent / shown.parent
    paths = [p for folder in folders for _, p in bots_in(folder) if normal(p.name) == shown.name]
    if not paths:
        raise ArenaError(f"{note.shown} is gone, and this game needs {name} to play. Put it back.")
    source = BotSource.read(paths[0], note.shown)
    return Entry(name, source, note.params), source.digest != note.digest
