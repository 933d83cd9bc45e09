"""Playing a batch: many games at once where that is safe, and what a lost process costs."""

import logging
import math
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import TypeVar

from arena.games.interface import Game
from arena.games.packing import packing_of
from arena.games.sides import Sides
from arena.players.player import Fault, Player, PlayerLost
from arena.plugins.interleaving import MOST_AT_ONCE, Interleaving
from arena.referee.game_in_progress import NOT_PLAYED, GameInProgress
from arena.referee.lockstep import GameInStep, Lockstep
from arena.referee.matrix_lockstep import MatrixLockstep, suits
from arena.referee.one_game import finish_game, play_turns
from arena.referee.seating import PlayerFor, Seating
from arena.tournament.deals import Deals
from arena.tournament.openings import Openings, has_secret_deals
from arena.tournament.tables import Batch, game_id

LOSSES_IN_A_ROW = 40
"""After so many lost processes in a row, a bot forfeits the rest of a batch, since each takes time.

At two seats that is 20 deals. A bot that finishes half its deals loses 20 given ones once in a
million times.
"""
FINISH_LOSSES = 3

log = logging.getLogger("arena")

G = TypeVar("G", bound=GameInProgress)
OnEnd = Callable[[GameInProgress], None]


@dataclass(frozen=True)
class Findings:
    """What was learnt of the bots before the run, by their names."""

    interleaving: Mapping[str, Interleaving] = field(default_factory=dict)
    """A bot that is not here is taken to be harmless."""
    given_up: Mapping[str, str] = field(default_factory=dict)
    """The bots that forfeit every game, each with the reason."""
    without_finish: Collection[str] = ()


class Referee:
    def __init__(
        self,
        game: Game,
        sides: Sides,
        batch: Batch,
        seed: int,
        player_for: PlayerFor,
        findings: Findings,
        *,
        stop_early: bool = False,
        openings: Openings | None = None,
    ) -> None:
        self.game = game
        self.packing = packing_of(game)
        self.batch = batch
        self.sides = sides
        self.deals = Deals(seed, batch.table, sides.seats)
        self._opening_of = openings and lru_cache(1)(partial(openings.of_deal, game, self.deals))
        self._secret_deals = has_secret_deals(game, openings)
        self.entries = batch.table.bots
        # With one side each, the last bot in is the last side in, which the rules decide.
        self.stop_early = stop_early and max(batch.table.copies) > 1
        self.finish_losses: Counter[int] = Counter()
        self.finish_faults: list[tuple[int, Fault]] = []
        self.divisible = True
        """False if a game's result may depend on the other games of the batch."""
        self._forfeits: dict[int, Fault] = {}
        self._interleaving = []
        for bot, entry in enumerate(self.entries):
            self._interleaving.append(findings.interleaving.get(entry.name, _HARMLESS))
            if why := findings.given_up.get(entry.name):
                self._forfeits[bot] = Fault("timeout", f"{NOT_PLAYED}{why}")
            if entry.name in findings.without_finish:
                self.finish_losses[bot] = FINISH_LOSSES
        self._seating = Seating(
            self._secret_deals,
            batch,
            sides,
            self.deals,
            player_for,
            self._interleaving,
            self._forfeits,
        )
        self._starting_anew: set[int] = set()
        """The bots that get a new process for every game."""

    def play(
        self, numbers: Iterable[int], on_end: OnEnd, most_processes: int = sys.maxsize
    ) -> None:
        """Play these games, and hand each to `on_end`; perhaps twice."""
        groups = self._seating.groups(list(numbers), most_processes)
        for group in groups:
            self._play_group(group, on_end)
            self.end()
            for player in self._seating.players if len(groups) > 1 else ():
                player.stop()

    def _play_group(self, numbers: list[int], on_end: OnEnd) -> None:
        done: set[int] = set()

        def ended(game: GameInProgress) -> None:
            done.add(game.number)
            on_end(game)

        # Fewer games at a large table: its messages are full anyway, and would overflow the cache.
        at_once = int(2 * MOST_AT_ONCE / math.sqrt(self.deals.seats))
        at_once = min(at_once, *(way.games_at_once for way in self._interleaving))
        draws = any(way.draws for way in self._interleaving)
        self.divisible &= at_once == 1 or not draws
        if at_once > 1 and len(numbers) > 1:
            self._seating.begin_again(singly=False)
            lockstep = self._kind_of_lockstep()(at_once, self._tells_outcome, self._finish_failed)
            try:
                lockstep.play((self.deal(number, GameInStep) for number in numbers), ended)
                return
            except PlayerLost as lost:
                # Time and memory are a fair verdict on a game only when it is alone in the process.
                log.info("%s; playing one game at a time at table %s", lost, self.batch.table.label)
                # Games start again, so no process may remember their deals.
                for player in self._seating.players if self._secret_deals else ():
                    player.stop()
        self._seating.begin_again(singly=True)
        self._play_singly(numbers, done, on_end)

    def _kind_of_lockstep(self) -> type[Lockstep]:
        # The quicker one asks in another order. That would change a stored game of a bot whose
        # games may share a generator, and no such game is stored for a matrix with chance.
        shares = any(way.draws or way.is_promised for way in self._interleaving)
        keeps_order = shares or any(entry.source.is_program for entry in self.entries)
        quicker = suits(self.game) and (self.game.chance or not keeps_order)
        return MatrixLockstep if quicker else Lockstep

    def _play_singly(self, numbers: list[int], done: set[int], on_end: OnEnd) -> None:
        streaks: dict[int, int] = {}
        gave_up = False
        for number in numbers:
            if number in done and not gave_up:
                streaks.clear()
                continue
            on_end(game := self.play_one(number))
            faults = {game.bots[seat]: f for seat, f in game.faults.items() if f.fatal}
            streaks = {bot: streaks.get(bot, 0) + 1 for bot in faults}
            for bot, streak in streaks.items():
                if streak >= LOSSES_IN_A_ROW:
                    why = f"after {streak} such faults in a row: {faults[bot].detail}"
                    self._forfeits[bot] = Fault(faults[bot].kind, NOT_PLAYED + why)
                    gave_up, self.divisible = True, False
            # A later, longer run could go on with a streak that this batch ends in.
            self.divisible &= not (streaks and number == numbers[-1])

    def play_one(self, number: int) -> GameInProgress:
        """No bot is faulted for what its earlier games left in its process."""
        game = self.deal(number, GameInProgress)
        for seat, player in game.players().items():
            if game.bots[seat] in self._starting_anew:
                player.stop()
        before = {p: (p.has_played, p.has_stray_threads) for p in game.players().values()}
        next(play_turns(game), None)
        if burdened := _burdened_bots(game, before) - self._starting_anew:
            # Only once for each bot, so that none gains by running out of memory when it is losing.
            self._starting_anew |= burdened
            finish_game(game, tells_outcome=lambda bot: False)
            for seat, player in game.players().items():
                way = self._interleaving[game.bots[seat]]
                if self._secret_deals and (way.mixes_games or player.entry.source.is_program):
                    player.stop()  # it could remember the deal
            return self.play_one(number)
        for seat, fault in finish_game(game, self._tells_outcome).items():
            self._finish_failed(game, seat, fault)
        return game

    def deal(self, number: int, kind: type[G]) -> G:
        """A game of the batch, with its seats taken, before its first move."""
        bots, occupants = self._seating.take_seats(number)
        first = (number - self.batch.start) * len(bots)
        game = kind(
            self.packing, self.sides, self.deals, number, bots, occupants, first, self.stop_early
        )
        if self._opening_of:
            game.open_with(self._opening_of(number // self.deals.rotations).moves)
        return game

    def end(self) -> None:
        for player in self._seating.players:
            player.end()

    def _tells_outcome(self, bot: int) -> bool:
        return self.finish_losses[bot] < FINISH_LOSSES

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


_HARMLESS = Interleaving()


def _burdened_bots(game: GameInProgress, before: Mapping[Player, tuple[bool, bool]]) -> set[int]:
    """The bots that ran out of room in a used process, or out of time beside stray threads."""
    bots = set()
    for seat, player in game.players().items() if game.faults else ():
        had_played, had_threads = before[player]
        fault = game.faults.get(seat)
        if fault and ((fault.exhausted and had_played) or (fault.fatal and had_threads)):
            bots.add(game.bots[seat])
    return bots
