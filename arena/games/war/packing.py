"""WAR's packing. A packed view is `(seat, hand, public)`, with the hand as bytes."""

import marshal
from collections.abc import Iterable, Sequence
from operator import is_
from typing import Any

from arena.games.packing import Packing, packs
from arena.games.war.packed_state import PackedWarState
from arena.games.war.packed_view import unpack_views
from arena.games.war.rules import War
from arena.games.war.view import WarView


@packs(War)
class WarPacking(Packing):
    game: War
    marshals = True
    packed_views = staticmethod(PackedWarState.packed_views)
    apply_if_legal = staticmethod(PackedWarState.apply_if_legal)

    def start(self, seats: int) -> PackedWarState:
        self.game._require_seats(seats)
        return PackedWarState(seats, self.game.max_rounds)

    def unpack(self, packed: Sequence[Any]) -> Iterable[WarView]:
        return unpack_views(*zip(*packed))

    def bundle(self, packed: Sequence[Any]) -> Any:
        seats, hands, publics = zip(*packed)
        # A bot with several seats of a game gets their public part once.
        shared = any(map(is_, publics, publics[1:]))
        return seats, b"\0".join(hands), marshal.dumps(publics, 4) if shared else publics

    def unbundle(self, bundle: Any, instances: Sequence[int]) -> Iterable[WarView]:
        seats, hands, publics = bundle
        if type(publics) is bytes:
            publics = marshal.loads(publics)
        return unpack_views(seats, hands.split(b"\0"), publics)
