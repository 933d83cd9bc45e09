"""A stored game together with its run, and that run's seed and bots."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.errors import ArenaError
from arena.games.interface import Game
from arena.plugins.finding import bots_in, normal, shipped
from arena.plugins.source import BotSource, Entry
from arena.replays.played import Played
from arena.store.description import Description


@dataclass(frozen=True)
class Replay:
    workspace: Path
    about: Description
    folder: Path
    game: Game
    seed: int = field(repr=False)
    played: Played
    notes: list[str]
    """Reasons to doubt that this is the very game that the tournament counted."""
    remarks: list[str]
    """On what its id stands for in other runs."""

    @property
    def origin(self) -> str:
        about = self.about
        bots = ", ".join(f"{name} v{about.bot(name).version}" for name in self.played.table.names)
        return f"From run {about.run} of {about.name}, on {about.date[:10]}, with {bots}."

    def seated(self, entry: Entry) -> Entry:
        """With what decided its seats and its deals in the run."""
        note = self.about.bot(entry.name)
        return replace(entry, sides=tuple(note.sides), placeholder=note.placeholder)


def entry_now(replay: Replay, name: str) -> tuple[Entry, bool]:
    """A bot of the run as it is today, and whether it has changed since."""
    note = replay.about.bot(name)
    if BotSource("", note.shown, note.digest).is_a_class:
        raise ArenaError(
            f"{name} was given as a class, so it has no file to run here. Save it as a file, and "
            "give --debug that file's path, with --seat."
        )
    shown = Path(note.shown)
    folders = replay.workspace / shown.parent, shipped("bots").parent / shown.parent
    paths = [p for folder in folders for _, p in bots_in(folder) if normal(p.name) == shown.name]
    if not paths:
        raise ArenaError(f"{note.shown} is gone, and this game needs {name} to play. Put it back.")
    source = BotSource.read(paths[0], note.shown)
    return Entry(name, source, note.params), source.digest != note.digest
