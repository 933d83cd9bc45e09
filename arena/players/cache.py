"""The bots that a worker keeps loaded between batches."""

from collections.abc import Hashable
from pathlib import Path

from arena.games.catalog import spec_of
from arena.games.interface import Game
from arena.players import capacity
from arena.players.cores import SharedCore
from arena.players.in_process import TrustedPlayer
from arena.players.isolated import PythonPlayer
from arena.players.launching import Launcher
from arena.players.player import Player
from arena.players.process import ProcessHome
from arena.players.program import ProgramPlayer
from arena.plugins.limits import Limits
from arena.plugins.source import Entry


class PlayerCache:
    def __init__(
        self, folder: Path, workspace: Path, workers: int = 1, one_core: bool = False
    ) -> None:
        """Scratch folders are made in `folder`. No sandboxed bot may read it, or the workspace.

        So many `workers` share the machine. With `one_core`, this process joins its bots on one.
        """
        self.home = ProcessHome(
            str(folder), str(workspace.resolve()), Launcher(), SharedCore(one_core)
        )
        self.most_processes = capacity.most_processes()
        self._most_idle = capacity.most_idle_processes(workers)
        self._most_idle_bytes = capacity.most_idle_bytes(workers)
        self._kept: dict[Hashable, Player] = {}
        """The least recently used first."""
        self._digests: dict[str, str] = {}
        """By a bot's name: that of the version which was last started."""
        self._bytes: dict[Player, int] = {}
        """What each player that is put aside holds."""
        self._total_bytes = 0
        self.dropped: set[str] = set()
        """The names of bots that lost a process to make room, until the caller empties this."""
        self.in_use: dict[Player, float] = {}
        """The players of the current batch, each with the seconds that it had used before."""

    def get(
        self,
        game: Game,
        limits: Limits,
        trusted: bool,
        entry: Entry,
        copy: int = 0,
        seat: int = 0,
        alone: bool = False,
    ) -> Player:
        # A program has no way to run but as a process.
        inside = trusted and not entry.source.is_program
        # A trusted bot needs no guard against meeting a deal twice, but its copies may need their
        # own globals.
        which = (copy if alone else 0) if inside else (copy, seat)
        key = (spec_of(game), limits, entry.fingerprint, which)
        player = self._kept.pop(key, None)
        if player is None and inside:
            player = TrustedPlayer(entry, game, limits)
        elif player is None:
            self._drop_other_versions(entry)
            self._trim(self.most_processes - 1)
            kind = ProgramPlayer if entry.source.is_program else PythonPlayer
            player = kind(entry, game, limits, self.home)
        self._kept[key] = player
        self.in_use.setdefault(player, player.seconds)
        return player

    def stop_processes_of(self, entry: Entry) -> None:
        for player in self._kept.values():
            if player.entry.fingerprint == entry.fingerprint:
                player.stop()

    def end_batch(self) -> None:
        """Pause the batch's players, and stop the longest unused while too many are kept."""
        for player in self.in_use:
            held = player.pause()
            self._total_bytes += held - self._bytes.get(player, 0)
            self._bytes[player] = held
        self._trim(self._most_idle)
        self.in_use = {}

    def _trim(self, most: int) -> None:
        while self._kept and (len(self._kept) > most or self._total_bytes > self._most_idle_bytes):
            key, player = next(iter(self._kept.items()))
            if player in self.in_use:
                return
            self._drop(key)
            self.dropped.add(player.entry.name)

    def _drop_other_versions(self, entry: Entry) -> None:
        """A served contest's workers outlive many versions of each bot."""
        if self._digests.setdefault(entry.name, entry.source.digest) != entry.source.digest:
            self._digests[entry.name] = entry.source.digest
            for key, player in list(self._kept.items()):
                if player.entry.name == entry.name and player not in self.in_use:
                    self._drop(key)

    def _drop(self, key: Hashable) -> None:
        (player := self._kept.pop(key)).stop()
        self._total_bytes -= self._bytes.pop(player, 0)

    def close(self) -> None:
        try:
            for player in self._kept.values():
                player.stop()
        finally:
            self._kept.clear()
            self.home.launcher.close()
