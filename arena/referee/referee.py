"""Playing a batch: seating the bots, and deciding what a lost process or a hang costs."""

import logging
import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import TypeVar

from arena.games.interface import Game
from arena.games.packing import packing_of
from arena.players.player import Fault, Player, PlayerLost
from arena.plugins.source import Entry
from arena.referee.game_in_progress import GameInProgress, Occupant
from arena.referee.lockstep import GameInStep, Lockstep
from arena.referee.one_game import finish_game, play_turns
from arena.tournament.deals import Deals, owners
from arena.tournament.tables import Batch, game_id

LOSSES_IN_A_ROW = {"timeout": 3, "load": 3, "memory": 20, "crash": 20, "illegal": 20}
"""So many lost processes in a row forfeit the rest of a batch, since each takes time."""
FINISH_LOSSES = 3
_GAMES_AT_ONCE = 256

log = logging.getLogger("arena")

G = TypeVar("G", bound=GameInProgress)
PlayerFor = Callable[[Entry, int, int], Player | None]
"""From a bot, which of its copies it is, and its seat, to the player for that, if it has one."""


class Referee:
    def __init__(
        self,
        game: Game,
        batch: Batch,
        seed: int,
        player_for: PlayerFor,
        *,
        stop_early: bool = False,
        given_up: Mapping[str, str] | None = None,
        without_finish: Collection[str] = (),
    ) -> None:
        self.game = game
        self.packing = packing_of(game)
        self.batch = batch
        self.deals = Deals(seed, batch.table)
        self.player_for = player_for
        self.entries = batch.table.bots
        self.owners = owners(batch.table)
        # With one seat each, the last bot in is the last seat in, which the rules decide.
        self.stop_early = stop_early and max(batch.table.copies) > 1
        names = [entry.name for entry in self.entries]
        self.forfeits = {
            names.index(n): Fault("timeout", why)
            for n, why in (given_up or {}).items()
            if n in names
        }
        self.finish_losses = Counter(
            {names.index(n): FINISH_LOSSES for n in without_finish if n in names}
        )
        self.finish_faults: list[tuple[int, Fault]] = []
        self.players: dict[Player, Entry] = {}
        self.divisible = True
        self._occupants_by_copy_and_seat: dict[tuple[int, int], Occupant] = {}

    def play(self, numbers: Iterable[int], on_end: Callable[[GameInProgress], None]) -> None:
        """Play these games, many at once, and hand each to `on_end`; perhaps twice."""
        numbers = list(numbers)
        done: set[int] = set()

        def ended(game: GameInProgress) -> None:
            done.add(game.number)
            on_end(game)

        # Fewer games at a large table: its messages are full anyway, and would overflow the cache.
        at_once = min(int(2 * _GAMES_AT_ONCE / math.sqrt(self.deals.seats)), _GAMES_AT_ONCE)
        lockstep = Lockstep(at_once, self._tells_outcome, self._finish_failed)
        try:
            lockstep.play((self.deal(number, GameInStep) for number in numbers), ended)
        except PlayerLost as lost:
            # Time and memory are a fair verdict on a game only when it is alone in the process.
            log.info("%s; playing one game at a time at table %s", lost, self.batch.table.label)
            self._forget_deals()
            self._play_singly(numbers, done, on_end)
        self.end()

    def play_one(self, game: GameInProgress) -> GameInProgress:
        next(play_turns(game), None)
        for seat, fault in finish_game(game, self._tells_outcome).items():
            self._finish_failed(game, seat, fault)
        return game

    def end(self) -> None:
        for player in self.players:
            self.divisible &= not player.end()

    def _forget_deals(self) -> None:
        """Games start again, so no process may remember their deals."""
        for player in self.players if self.game.chance else ():
            player.stop()
        self._occupants_by_copy_and_seat.clear()

    def _play_singly(
        self, numbers: list[int], done: set[int], on_end: Callable[[GameInProgress], None]
    ) -> None:
        streaks: dict[int, Counter[str]] = {}
        gave_up = False
        for number in numbers:
            if number in done and not gave_up:
                streaks.clear()
                continue
            on_end(game := self.play_one(self.deal(number, GameInProgress)))
            faults = {game.bots[seat]: fault for seat, fault in game.faults.items()}
            streaks = {bot: streaks.get(bot, Counter()) for bot, f in faults.items() if f.fatal}
            for bot, streak in streaks.items():
                kind = faults[bot].kind
                streak[kind] += 1
                if streak[kind] >= LOSSES_IN_A_ROW[kind]:
                    why = f"forfeited after {LOSSES_IN_A_ROW[kind]} in a row: {faults[bot].detail}"
                    self.forfeits[bot] = Fault(kind, why)
                    gave_up, self.divisible = True, False
            # A later, longer run could go on with a streak that this batch ends in.
            self.divisible &= not (streaks and number == numbers[-1])

    def deal(self, number: int, kind: type[G]) -> G:
        """A game of the batch, with its seats taken, before its first move."""
        seating = self.deals.seating(number)
        bots = list(map(self.owners.__getitem__, seating))
        occupants = self._occupants(seating, bots)
        first = (number - self.batch.start) * len(bots)
        return kind(self.packing, self.deals, number, bots, occupants, first, self.stop_early)

    def _tells_outcome(self, bot: int) -> bool:
        return self.finish_losses[bot] < FINISH_LOSSES

    def _occupants(self, seating: list[int], bots: list[int]) -> list[Occupant]:
        if self.game.chance:
            # A deal is played once in each rotation. No player may meet it twice.
            keys = list(zip(seating, range(len(bots))))
        else:
            keys = [(self.owners.index(bot), 0) for bot in range(len(self.entries))]
        occupants = [self.forfeits.get(self.owners[key[0]]) or self._occupant(*key) for key in keys]
        return occupants if self.game.chance else list(map(occupants.__getitem__, bots))

    def _occupant(self, copy: int, seat: int) -> Occupant:
        if (copy, seat) not in self._occupants_by_copy_and_seat:
            bot = self.owners[copy]
            entry = self.entries[bot]
            if player := self.player_for(entry, copy - self.owners.index(bot), seat):
                self.players[player] = entry
                seeds = self.deals.rng(f"globals {copy} {seat}", self.batch.start)
                player.begin(seeds.getrandbits(64))
            self._occupants_by_copy_and_seat[copy, seat] = player
        return self._occupants_by_copy_and_seat[copy, seat]

    def _finish_failed(self, game: GameInProgress, seat: int, fault: Fault) -> None:
        bot = game.bots[seat]
        self.finish_losses[bot] += fault.fatal
        if fault.fatal or all(bot != earlier for earlier, _ in self.finish_faults):
            self.finish_faults.append((bot, fault))
            which = game_id(self.batch.table.label, game.number)
            log.warning("%s in finish, game %s: %s", fault.kind, which, fault.detail)

    def label(self, instance: int) -> str:
        if instance < 0:
            first = game_id(self.batch.table.label, self.batch.start)
            return f"{first} to {self.batch.stop - 1}"
        index, seat = divmod(instance, self.deals.seats)
        return f"{game_id(self.batch.table.label, self.batch.start + index)} seat {seat}"
