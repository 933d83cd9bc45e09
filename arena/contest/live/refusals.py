"""The ways in which a live contest says no, apart from plain bad input."""

import math

from arena.errors import ArenaError


class NotAllowed(ArenaError):
    pass


class NotFound(ArenaError):
    pass


class NameTaken(ArenaError):
    pass


class TooLarge(ArenaError):
    pass


class TooMany(ArenaError):
    def __init__(self, what: str, seconds: float) -> None:
        self.seconds = max(math.ceil(seconds), 1)
        wait = f"{self.seconds} s" if seconds < 90 else f"{math.ceil(seconds / 60)} minutes"
        super().__init__(f"{what} Try again in {wait}.")
