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


def file_text(thing: object, name: str, homes: Homes) -> tuple[str, list[object]]:
    """`thing` is a class or a game. The helpers and constants that it uses go too, as they are.

    Also returns the originals of what the file's module will list as shared.
    """
    pickler = ClassPickler(data := io.BytesIO(), homes)
    try:
        pickler.dump_whole(thing)
    except ArenaError:
        raise
    except Exception as error:
        raise ArenaError(_why_it_failed(name, error, pickler, homes)) from None
    if data.tell() > MOST_MB << 20:
        raise ArenaError(
            f"{name} and the values that it uses come to over {MOST_MB} MB. Make it a bot's "
            "folder, with its data in a file."
        )
    listing = "".join(f"        {line!a},\n" for line in pickler.listing.lines)
    text = (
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
    return text, pickler.shared


def _why_it_failed(name: str, error: Exception, pickler: ClassPickler, homes: Homes) -> str:
    why, culprit = printable(clip(str(error), 200)).rstrip("."), "something that it holds"
    # The last that fails is the innermost. A function may fail only because it leads there.
    innermost_first = pickler.used_globals[::-1]
    for user, key, value in sorted(innermost_first, key=lambda used: callable(used[2])):
        if not _can_be_pickled(value, homes):
            culprit = f'the global "{key}", which {user} uses,'
            break
    return (
        f"{name} cannot be sent to another process, because {culprit} cannot ({why}). Make that "
        "value inside the class, in __init__ or prepare()."
    )


def _can_be_pickled(value: object, homes: Homes) -> bool:
    try:
        ClassPickler(io.BytesIO(), homes).dump_whole(value)
    except Exception:
        return False
    return True
