"""How the lockstep referee moves a game's states and sends its views.

The rules know nothing of this. `Packing` works for any game through the public interface. A
built-in game may have a faster subclass beside its rules, which conformance compares with them.
"""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import repeat
from typing import Any, TypeVar

from arena.games.interface import Game, State, View

Movers = tuple[int, ...]


def apply_if_legal(state: State, movers: Movers, actions: list[Any]) -> bool:
    """Apply one answer for each mover. Unless all are in their lists of legal actions, change
    nothing and give False. The game gets its own objects: the text "7H" becomes the card again."""
    if len(movers) == 1:  # the same as below, in half the time
        legal = state.legal_actions(movers[0])
        if legal is None or actions[0] not in legal:
            return False
        state.apply(legal[legal.index(actions[0])])
        return True
    chosen = []
    for seat, action in zip(movers, actions):
        legal = state.legal_actions(seat)
        if legal is None or action not in legal:
            return False
        chosen.append(legal[legal.index(action)])
    state.apply(*chosen)
    return True


def _movers_views(state: State, movers: Movers) -> Sequence[View]:
    return (state.view(movers[0]),) if len(movers) == 1 else list(map(state.view, movers))


@cache
def _is_only_its_dict(cls: type) -> bool:
    """Whether pickle would make an instance again from its `__dict__` and nothing else."""
    hooks = "__reduce_ex__", "__reduce__", "__getstate__", "__setstate__", "__new__"
    plain = all(getattr(cls, name, None) is getattr(object, name, None) for name in hooks)
    return plain and issubclass(cls, View) and not hasattr(cls, "__slots__")


class Packing:
    """A packed view goes through `unpack` to a bot in this process. For a bot in another, it goes
    through `bundle`, a pipe and `unbundle`.

    `packed_views` and `apply_if_legal` take only states from `start`, with their movers. They run
    once a move, so they are bare functions, which a subclass replaces at no cost of a further call.
    """

    marshals = False
    """Whether bundles are built-in types only, which `marshal` sends faster than `pickle`."""

    packed_views: Callable[[Any, Movers], Sequence[Any]] = staticmethod(_movers_views)
    """From a state, a packed view for each mover. The caller must not change the sequence."""

    apply_if_legal: Callable[[Any, Movers, list[Any]], bool] = staticmethod(apply_if_legal)

    def __init__(self, game: Any) -> None:
        self.game = game
        self._sound_movers: dict[int, set[tuple[int, ...]]] = {}

    def sound_movers(self, seats: int) -> set[tuple[int, ...]] | None:
        """The answers of `movers()` that the referee has checked. None if it need check none."""
        return self._sound_movers.setdefault(seats, set()) if self.game._is_a_python_file else None

    def start(self, seats: int) -> State:
        """A state that plays as `game.start(seats)` does, though its class may be another."""
        state: State = self.game.start(seats)
        return state

    def unpack(self, packed: Sequence[Any]) -> Iterable[View]:
        return packed

    def bundle(self, packed: Sequence[Any]) -> Any:
        """One message from one or more packed views, which may be of different playings."""
        classes = set(() if self.marshals else map(type, packed))
        if len(classes) == 1 and _is_only_its_dict(cls := classes.pop()):
            return cls, list(map(vars, packed))  # a dict pickles in half the time of an object
        return packed if type(packed) is list else list(packed)

    def unbundle(self, bundle: Any, instances: Sequence[int]) -> Iterable[View]:
        """`instances` says whom each view is for. A packing may keep notes on them."""
        if type(bundle) is not tuple:
            return self.unpack(bundle)
        cls, fields = bundle
        views = list(map(object.__new__, repeat(cls, len(fields))))
        deque(map(object.__setattr__, views, repeat("__dict__"), fields), 0)
        return views

    def forget(self, instances: Iterable[int]) -> None:
        """These instances get no more views."""


P = TypeVar("P", bound=type[Packing])
_PACKINGS: dict[type[Game], type[Packing]] = {}


def packs(game_class: type[Game]) -> Callable[[P], P]:
    """Decorates the packing of a built-in game. Loading the game must import it."""

    def register(packing: P) -> P:
        _PACKINGS[game_class] = packing
        return packing

    return register


def packing_of(game: Game) -> Packing:
    # By exact class, since a subclass of a built-in game may have other rules or other views.
    return _PACKINGS.get(type(game), Packing)(game)
