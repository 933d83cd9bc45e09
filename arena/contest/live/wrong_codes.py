"""Slowing down whoever guesses at the join code, without locking out a class behind one address.

After many wrong codes an address may try only a few a second. The right code then still works, but
has to wait its turn like any other, so that the time of an answer tells nothing.
"""

from collections import OrderedDict
from dataclasses import dataclass

from arena.contest.live.refusals import TooMany

MOST_WRONG, MINUTES = 20, 10
TRIES_A_SECOND = 5
_LONGEST_WAIT_SECONDS = 3
_MOST_ADDRESSES = 10_000


@dataclass
class _Address:
    since: float
    wrong: int = 0
    next_turn: float = 0.0


class WrongCodes:
    def __init__(self) -> None:
        self._addresses: OrderedDict[str, _Address] = OrderedDict()

    def wait_for_turn(self, address: str, now: float) -> float:
        """The seconds to wait before this try is looked at. Raises if too many are waiting."""
        known = self._addresses.get(address)
        if known and now - known.since > 60 * MINUTES:
            del self._addresses[address]
        elif known and known.wrong >= MOST_WRONG:
            turn = max(known.next_turn, now) + 1 / TRIES_A_SECOND
            if turn - now > _LONGEST_WAIT_SECONDS:
                raise TooMany("Too many codes are being tried from your address.", turn - now)
            known.next_turn = turn
            return turn - now
        return 0

    def count(self, address: str, now: float) -> None:
        """For a wrong code. Raises once there have been too many."""
        known = self._addresses.setdefault(address, _Address(now))
        if len(self._addresses) > _MOST_ADDRESSES:
            self._addresses.popitem(last=False)
        known.wrong += 1
        if known.wrong > MOST_WRONG:
            raise TooMany(
                f"That code is wrong, like more than {MOST_WRONG} others from your address. The "
                "right one will still work.",
                1,
            )
