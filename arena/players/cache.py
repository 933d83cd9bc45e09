"""The bots that a worker keeps loaded between batches."""

from collections.abc import Hashable
from pathlib import Path

from arena.games.catalog import spec_of
from arena.games.interface import Game
from arena.players.in_process import TrustedPlayer
from arena.players.isolated import PythonPlayer
from arena.players.player import Player
from arena.players.process import Confinement
from arena.players.program import ProgramPlayer
from arena.plugins.limits import Limits
from arena.plugins.source import Entry

MAX_KEPT = 64
_MAX_KEPT_BYTES = 2 << 30


class PlayerCache:
    def __init__(self, folder: Path, workspace: Path) -> None:
        """Scratch folders are made in `folder`. No sandboxed bot may read it, or the workspace."""
        self._folders = str(folder), str(workspace.resolve())
        self._kept: dict[Hashable, Player] = {}
        """The least recently used first."""
        self._bytes: dict[Player, int] = {}
        self.in_use: dict[Player, float] = {}
        """The players of the current batch, each with the seconds that it had used before."""

    def get(
        self, game: Game, limits: Limits, trusted: bool, entry: Entry, copy: int = 0, seat: int = 0
    ) -> Player:
        # A program has no way to run but as a process.
        inside = trusted and not entry.source.is_program
        key = (spec_of(game), limits, entry.fingerprint, None if inside else (copy, seat))
        player = self._kept.pop(key, None)
        if player is None and inside:
            player = TrustedPlayer(entry, game)
        elif player is None:
            kind = ProgramPlayer if entry.source.is_program else PythonPlayer
            player = kind(entry, game, Confinement(limits, *self._folders))
        self._kept[key] = player
        self.in_use.setdefault(player, player.seconds)
        return player

    def end_batch(self) -> None:
        """Pause the batch's players, and stop the longest unused while too many are kept."""
        self._bytes.update({player: player.pause() for player in self.in_use})
        for key, player in list(self._kept.items()):
            crowded = len(self._kept) > MAX_KEPT or sum(self._bytes.values()) > _MAX_KEPT_BYTES
            if not crowded or player in self.in_use:
                break
            player.stop()
            del self._kept[key], self._bytes[player]
        self.in_use = {}

    def close(self) -> None:
        for player in self._kept.values():
            player.stop()
        self._kept.clear()
