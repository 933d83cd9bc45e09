"""Playing a batch: seating the bots, and deciding what a lost process or a hang costs."""

import logging
import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from arena.games.interface import Game
from arena.players.player import Fault, Player, PlayerLost
from arena.plugins.source import Entry
from arena.referee.game_in_progress import GameInProgress
from arena.referee.lockstep import Lockstep, Occupant
from arena.tournament.deals import Deals, owners
from arena.tournament.tables import Batch, game_id

STRIKES = {"timeout": 3, "load": 3, "memory": 20, "crash": 20, "illegal": 20}
"""So many lost processes in a row forfeit the rest of a batch, since each takes time."""
FINISH_STRIKES = 3
_GAMES_IN_FLIGHT = 256
STAND_IN = "(referee)"
"""The name of a trial's other seats, which the referee plays at random."""

log = logging.getLogger("arena")

Hire = Callable[[Entry, int, int], Player]
"""From a bot, which of its copies it is, and its seat, to the player for that."""


class Referee:
    def __init__(
        self,
        game: Game,
        batch: Batch,
        seed: int,
        hire: Hire,
        *,
        stop_early: bool = False,
        benched: Mapping[str, str] | None = None,
        without_finish: Collection[str] = (),
    ) -> None:
        self.game = game
        self.batch = batch
        self.deals = Deals(seed, batch.table)
        self.hire = hire
        self.entries = batch.table.bots
        self.owners = owners(batch.table)
        # With one seat each, the last bot in is the last seat in, which the rules decide.
        self.stop_early = stop_early and max(batch.table.copies) > 1
        names = [entry.name for entry in self.entries]
        self.forfeits = {
            names.index(n): Fault("timeout", why)
            for n, why in (benched or {}).items()
            if n in names
        }
        self.finish_strikes = Counter(
            {names.index(n): FINISH_STRIKES for n in without_finish if n in names}
        )
        self.finish_faults: list[tuple[int, Fault]] = []
        self.players: dict[Player, Entry] = {}
        self.divisible = True
        self._hired: dict[tuple[int, int], Occupant] = {}

    def play(
        self, numbers: Iterable[int], landed: Callable[[GameInProgress], None], width: int = 0
    ) -> None:
        """Play these games, many at once, and hand each to `landed`; perhaps twice."""
        numbers = list(numbers)
        done: set[int] = set()

        def land(playing: GameInProgress) -> None:
            done.add(playing.number)
            landed(playing)

        # Fewer games at a large table: its messages are full anyway, and would overflow the cache.
        width = width or min(
            int(2 * _GAMES_IN_FLIGHT / math.sqrt(self.deals.seats)), _GAMES_IN_FLIGHT
        )
        if width > 1:
            try:
                self._flight(width).play(map(self._playing, numbers), land)
            except PlayerLost as lost:
                # Time and memory are a fair verdict on a game only when it is alone in the process.
                log.info("%s; playing one game at a time at table %s", lost, self.batch.table.label)
                self._dismiss()
            else:
                numbers = []
        self._flight(1).play(self._singly(numbers, done), land)
        for player in self.players:
            self.divisible &= not player.end()

    def _dismiss(self) -> None:
        """Games start again, so no process may remember their deals."""
        for player in self.players if self.game.chance else ():
            player.stop()
        self._hired.clear()

    def _singly(self, numbers: list[int], done: set[int]) -> Iterator[GameInProgress]:
        """The games still to play, in order. Each has ended by the time the next is asked for."""
        streaks: dict[int, Counter[str]] = {}
        struck_out = False
        for number in numbers:
            if number in done and not struck_out:
                streaks.clear()
                continue
            yield (playing := self._playing(number))
            faults = {playing.bots[seat]: fault for seat, fault in playing.faults.items()}
            streaks = {bot: streaks.get(bot, Counter()) for bot, f in faults.items() if f.fatal}
            for bot, streak in streaks.items():
                kind = faults[bot].kind
                streak[kind] += 1
                if streak[kind] >= STRIKES[kind]:
                    why = f"forfeited after {STRIKES[kind]} in a row: {faults[bot].detail}"
                    self.forfeits[bot] = Fault(kind, why)
                    struck_out, self.divisible = True, False
            # A later, longer run could go on with a streak that this batch ends in.
            self.divisible &= not (streaks and number == numbers[-1])

    def _flight(self, width: int) -> Lockstep:
        return Lockstep(
            width,
            self._occupants,
            [entry.source.shown for entry in self.entries],
            lambda bot: self.finish_strikes[bot] < FINISH_STRIKES,
            self._finish_failed,
        )

    def _playing(self, number: int) -> GameInProgress:
        bots = list(map(self.owners.__getitem__, self.deals.seating(number)))
        playing = GameInProgress(self.game, self.deals, number, bots, self.stop_early)
        playing.first_ticket = (number - self.batch.start) * len(bots)
        return playing

    def _occupants(self, playing: GameInProgress) -> list[Occupant]:
        if self.game.chance:
            # A deal is played once in each rotation. No player may meet it twice.
            keys = list(zip(self.deals.seating(playing.number), range(len(playing.bots))))
        else:
            keys = [(self.owners.index(bot), 0) for bot in range(len(self.entries))]
        occupants = [self.forfeits.get(self.owners[key[0]]) or self._occupant(*key) for key in keys]
        return occupants if self.game.chance else list(map(occupants.__getitem__, playing.bots))

    def _occupant(self, copy: int, seat: int) -> Occupant:
        if (copy, seat) not in self._hired:
            bot = self.owners[copy]
            entry, player = self.entries[bot], None
            if entry.name != STAND_IN:
                player = self.hire(entry, copy - self.owners.index(bot), seat)
                self.players[player] = entry
                seeds = self.deals.rng(f"globals {copy} {seat}", self.batch.start)
                player.begin(seeds.getrandbits(64))
            self._hired[copy, seat] = player
        return self._hired[copy, seat]

    def _finish_failed(self, playing: GameInProgress, seat: int, fault: Fault) -> None:
        bot = playing.bots[seat]
        self.finish_strikes[bot] += fault.fatal
        if fault.fatal or all(bot != earlier for earlier, _ in self.finish_faults):
            self.finish_faults.append((bot, fault))
            which = game_id(self.batch.table.label, playing.number)
            log.warning("%s in finish, game %s: %s", fault.kind, which, fault.detail)

    def label(self, ticket: int) -> str:
        if ticket < 0:
            first = game_id(self.batch.table.label, self.batch.start)
            return f"{first} to {self.batch.stop - 1}"
        index, seat = divmod(ticket, self.deals.seats)
        return f"{game_id(self.batch.table.label, self.batch.start + index)} seat {seat}"
