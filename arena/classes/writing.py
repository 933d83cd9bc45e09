"""The text of a class's file."""

import binascii
import io
import sys
from importlib.util import MAGIC_NUMBER

from arena.classes.homes import Homes
from arena.classes.pickling import ClassPickler
from arena.errors import ArenaError
from arena.text import clip, printable

MOST_MB = 100


def file_text(thing: object, name: str, homes: Homes) -> str:
    """`thing` is a class or a game. The helpers and constants that it uses go too, as they are."""
    pickler = ClassPickler(data := io.BytesIO(), homes)
    try:
        pickler.dump(thing)
        pickler.dump(pickler.classes)
    except Exception as error:
        raise ArenaError(_why_it_failed(name, error, pickler, homes)) from None
    if data.tell() > MOST_MB << 20:
        raise ArenaError(
            f"{name} and the values that it uses come to over {MOST_MB} MB. Make it a bot's "
            "folder, with its data in a file."
        )
    listing = "".join(f"        {line!a},\n" for line in pickler.listing.lines)
    return (
        "# Arena wrote this from a class. Line numbers in messages count the lines of `listing`.\n"
        "# It may import installed packages, the game and the library.\n"
        "from arena.classes.restoring import restore\n\n"
        "restore(\n"
        "    globals(),\n"
        f'    python="{sys.version_info.major}.{sys.version_info.minor}",\n'
        f'    magic="{MAGIC_NUMBER.hex()}",\n'
        f"    listing=[\n{listing}    ],\n"
        f'    data="{binascii.b2a_base64(data.getvalue(), newline=False).decode()}",\n'
        ")\n"
    )


def _why_it_failed(name: str, error: Exception, pickler: ClassPickler, homes: Homes) -> str:
    why, culprit = printable(clip(str(error), 200)).rstrip("."), "something that it holds"
    # The last that fails is the innermost: the others fail because they lead to it.
    for user, key, value in reversed(pickler.used_globals):
        if not callable(value) and not _can_be_pickled(value, homes):
            culprit = f'the global "{key}", which {user} uses,'
            break
    return (
        f"{name} cannot be sent to another process, because {culprit} cannot ({why}). Make that "
        "value inside the class, in __init__ or prepare()."
    )


def _can_be_pickled(value: object, homes: Homes) -> bool:
    try:
        ClassPickler(io.BytesIO(), homes).dump(value)
    except Exception:
        return False
    return True
