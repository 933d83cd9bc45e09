"""The bots that a worker keeps loaded between batches."""

from arena.games.interface import Game
from arena.players.isolated import PythonPlayer
from arena.players.process import Confinement
from arena.players.program import ProgramPlayer
from arena.players.trusted import TrustedPlayer
from arena.plugins.source import Entry

MAX_KEPT = 64
_MAX_KEPT_BYTES = 2 << 30

AnyPlayer = PythonPlayer | ProgramPlayer | TrustedPlayer


def isolate(entry: Entry, game: Game, confinement: Confinement) -> PythonPlayer | ProgramPlayer:
    return (ProgramPlayer if entry.source.is_program else PythonPlayer)(entry, game, confinement)


class PlayerCache:
    def __init__(self, game: Game, confinement: Confinement, trusted: bool) -> None:
        self.game = game
        self.confinement = confinement
        self.trusted = trusted
        self._kept: dict[tuple[str, int, int], AnyPlayer] = {}
        """The least recently used first."""
        self._bytes: dict[AnyPlayer, int] = {}
        self.at_work: dict[AnyPlayer, float] = {}
        """The players hired since the last `rest`, each with the seconds it had used before."""

    def hire(self, entry: Entry, copy: int = 0, seat: int = 0) -> AnyPlayer:
        inside = self.trusted and not entry.source.is_program
        key = (entry.fingerprint, 0, 0) if inside else (entry.fingerprint, copy, seat)
        player = self._kept.pop(key, None)
        if player is None:
            player = (
                TrustedPlayer(entry, self.game)
                if inside
                else isolate(entry, self.game, self.confinement)
            )
        self._kept[key] = player
        self.at_work.setdefault(player, player.seconds)
        return player

    def rest(self) -> None:
        """A batch is over: park its players, and end the longest unused while too many are kept."""
        self._bytes.update({player: player.park() for player in self.at_work})
        for key, player in list(self._kept.items()):
            crowded = len(self._kept) > MAX_KEPT or sum(self._bytes.values()) > _MAX_KEPT_BYTES
            if not crowded or player in self.at_work:
                break
            player.stop()
            del self._kept[key], self._bytes[player]
        self.at_work = {}

    def close(self) -> None:
        for player in self._kept.values():
            player.stop()
        self._kept.clear()
