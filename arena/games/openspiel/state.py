"""The states and views of OpenSpiel's games. Nothing that a seat may not know enters a view."""

from __future__ import annotations

from array import array
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING, Any, Self

from arena.games.interface import Outcome, State, View

if TYPE_CHECKING:
    from arena.games.openspiel.game import SpielGame

# OpenSpiel's numbers for a turn that is no single player's.
CHANCE, TOGETHER, OVER = -1, -2, -4
_SEED_BYTES = 3
_ANY_BYTE = tuple([(byte, 1 / 256) for byte in range(256)])


class Move(int):
    """OpenSpiel's number for an action, which reads as its name."""

    name: str

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class SpielView(View):
    infoset: str
    """OpenSpiel's information state; if nothing is hidden, the moves so far or the board."""
    observation: str
    _game: SpielGame = field(compare=False, repr=False)
    _tensor: bytes = field(repr=False)
    _whole: str | None = field(compare=False, repr=False)
    """The serialised state, if nothing in it is hidden."""

    @property
    def tensor(self) -> tuple[float, ...]:
        """OpenSpiel's information state tensor or, if the game has none, its observation's."""
        game = self._game
        if game.tensor_method is None:
            raise NotImplementedError(f"OpenSpiel has no numeric form of {game.short_name}")
        if self._whole is not None:
            return tuple(getattr(_restored(game, self._whole), game.tensor_method)(self.seat))
        size: int = getattr(game.rules, f"{game.tensor_method}_size")()
        return tuple(array("f", self._tensor)) or (0.0,) * size

    def encode(self) -> list[float]:
        # Tensors may hold counts and negative numbers, and declare no bounds.
        return [0.5 + number / (2 + 2 * abs(number)) for number in self.tensor]

    def sample(self, rng: Random) -> SpielState:
        game = self._game
        if self._whole is not None:
            return SpielState(game, _restored(game, self._whole).clone())
        if not self.legal_actions:
            raise NotImplementedError("only the view of a seat that is to move has a sample()")
        if game.view_index is None:
            raise NotImplementedError(
                f"{game.name} hides information, and is too large to list what a seat's view may "
                "hide. So its views have no sample(), which search needs"
            )
        routes, running_weights = game.view_index[
            self.seat, self.infoset, self.observation, self._tensor
        ]
        state = game.start(game.max_seats)
        for move in rng.choices(routes, cum_weights=running_weights)[0]:
            state.apply(*move)
        return state


@lru_cache(maxsize=16)
def _restored(game: SpielGame, serialised: str) -> Any:
    return game.rules.deserialize_state(serialised)


def view_from(game: SpielGame, parts: tuple[Any, ...]) -> SpielView:
    seat, numbers, names, infoset, observation, tensor, whole = parts
    moves = tuple(map(Move, numbers))
    clash = len(set(names)) < len(names)
    for move, number, name in zip(moves, numbers, names):
        move.name = f"{name} ({number})" if clash else name
    return SpielView(seat, moves, infoset, observation, game, tensor, whole)


class SpielState(State):
    """Only views name their actions: naming costs more than a move, and search needs no names."""

    __slots__ = ("game", "player", "raw", "seed")

    def __init__(self, game: SpielGame, raw: Any, seed: bytes = b"") -> None:
        self.game = game
        self.raw = raw
        self.seed = seed
        """For a game that draws for itself: chance first picks its seed, a byte at a time."""
        self.player: int = CHANCE if self._lacks_seed() else raw.current_player()

    def _lacks_seed(self) -> bool:
        return self.game.draws_for_itself and len(self.seed) < _SEED_BYTES

    def movers(self) -> tuple[int, ...]:
        if self.player == TOGETHER:
            return tuple([s for s in range(self.game.max_seats) if self.raw.legal_actions(s)])
        return (self.player,) if self.player >= 0 else ()

    def chances(self) -> Sequence[tuple[int, float]]:
        if self.player != CHANCE:
            return ()
        return _ANY_BYTE if self._lacks_seed() else self.raw.chance_outcomes()

    def legal_actions(self, seat: int) -> Sequence[int]:
        return self.raw.legal_actions(seat) if self.player in (seat, TOGETHER) else ()

    def apply(self, *actions: Any) -> None:
        if self.player == TOGETHER:
            chosen = dict(zip(self.movers(), actions))
            self.raw.apply_actions([chosen.get(seat, 0) for seat in range(self.game.max_seats)])
        elif self.player == CHANCE and self._lacks_seed():
            self.seed += bytes(actions)
            if self._lacks_seed():
                return
            # From 1, since a game may take 0 to mean the time of day.
            self.raw = self.game.load(1 + int.from_bytes(self.seed)).new_initial_state()
        else:
            self.raw.apply_action(*actions)
        while self.seed and self.raw.is_chance_node():
            self.raw.apply_action(self.raw.legal_actions()[0])
        self.player = self.raw.current_player()

    def copy(self) -> Self:
        return type(self)(self.game, self.raw.clone(), self.seed)

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def key(self) -> Hashable:
        return self.player, self.seed, self._position()

    def _position(self) -> str:
        return str(self.raw if self.game.positional else self.raw.history_str())

    def view(self, seat: int) -> SpielView:
        return view_from(self.game, self.view_parts(seat))

    def view_parts(self, seat: int) -> tuple[Any, ...]:
        game, raw = self.game, self.raw
        if self.player == CHANCE:
            # Many games cannot describe a deal that is half done.
            return seat, (), (), "", "", b"", None
        legal = self.legal_actions(seat)
        names = [raw.action_to_string(seat, action) for action in legal]
        return seat, legal, names, *self.known_to(seat), None if game.hidden else raw.serialize()

    def known_to(self, seat: int) -> tuple[str, str, bytes]:
        """The information set, the observation, and a tensor unless the bot can work it out."""
        game, raw = self.game, self.raw
        observation = raw.observation_string(seat) if game.has_observations else ""
        if not game.hidden:
            return self._position(), observation, b""
        infoset = raw.information_state_string(seat) if game.has_infosets else observation
        tensor = getattr(raw, game.tensor_method)(seat) if game.tensor_method else ()
        return infoset, observation, array("f", tensor).tobytes()

    def outcome(self) -> Outcome | None:
        if self.player != OVER:
            return None
        decisions = sum(move.player != CHANCE for move in self.raw.full_history())
        rounds = decisions // self.game.max_seats if self.game.simultaneous else decisions
        return Outcome.from_scores([score + 0.0 for score in self.raw.returns()], rounds)

    def __str__(self) -> str:
        return "chance picks the seed" if self._lacks_seed() else str(self.raw).rstrip()
