"""What the judgement can say against a bot, in words for a beginner."""

from typing import Literal, NamedTuple

Kind = Literal["notes", "seeding", "clock", "resources", "random", "unknown"]
MOST_SERIOUS_FIRST: tuple[Kind, ...] = (
    "notes",
    "seeding",
    "clock",
    "resources",
    "unknown",
    "random",
)


class Sharing(NamedTuple):
    """One reason why games played at once in one process could affect each other."""

    kind: Kind
    where: str
    what: str
    cure: str


class Reason(NamedTuple):
    """A `Sharing` that has no place yet."""

    kind: Kind
    what: str
    cure: str


class TooLargeError(Exception):
    """The bot has more code or data than may be looked through."""


ON_SELF = "Keep the notes on self, set in __init__"
TOO_LARGE = Reason("unknown", "it is too large to look through", "Make it smaller")


def rebinds(name: str) -> Reason:
    return Reason("notes", f"it changes {name}", ON_SELF)


def changes(name: str) -> Reason:
    return Reason("notes", f"it changes {name}", f"{ON_SELF}, or change a copy.deepcopy of it")


def grows(name: str) -> Reason:
    what = f"it looks in {name}, a defaultdict, which adds every key that it lacks"
    return Reason("notes", what, f"{ON_SELF}, or read it with .get()")


def hands_over(name: str, function: str) -> Reason:
    function += "()" if function.isidentifier() else ""
    what = f"it gives {name} to {function}, which may change it"
    return Reason("notes", what, f"{ON_SELF}, or pass a copy.deepcopy of it")


def advances(name: str) -> Reason:
    what = f"it uses {name}, an iterator that all its games would advance"
    return Reason("notes", what, "Make the iterator in __init__, and keep it on self")


def shares_generator(name: str) -> Reason:
    return Reason("notes", f"all its games would draw from {name}", "Draw from self.rng")


def reseeds(name: str) -> Reason:
    what = f"it uses {name}, on the random generator that all its games share"
    return Reason("seeding", what, "Draw from self.rng, which is seeded already")


def caches(name: str) -> Reason:
    what = f"all its games would share the cache of {name}"
    return Reason("notes", what, "Keep the cache in a dict on self, set in __init__")


def draws(name: str) -> Reason:
    what = f"it uses {name}, which draws from a generator that all its games share"
    return Reason("random", what, "Draw from self.rng, as in self.rng.choice(...)")


def clock(name: str) -> Reason:
    what = f"it uses {name}, and that clock also runs during its other games"
    return Reason("clock", what, "Use self.time_left(), the clock that the referee goes by")


def resource(name: str) -> Reason:
    what = f"it uses {name} during a game, and files and threads belong to the whole process"
    cure = "Do without threads, read files at the top of the file, and log with print()"
    return Reason("resources", what, cure)


def process_setting(name: str) -> Reason:
    what = f"it uses {name} during a game, which belongs to the whole process"
    return Reason("resources", what, "Keep notes on self, and log with print()")


def unknown(name: str) -> Reason:
    what = f"it uses {name}, and Arena cannot tell what that shares"
    return Reason("unknown", what, "Do without it, or use it only at the top of the file")


def without_text(name: str) -> Reason:
    what = f'Python has not kept the text of "{name}", so Arena cannot tell what that shares'
    return Reason("unknown", what, "Define it in a plain cell, or in a file")


def imports_late(name: str) -> Reason:
    what = f'it imports "{name}" only during a game, so Arena cannot tell what that shares'
    return Reason("unknown", what, "Move the import to the top of the file")
