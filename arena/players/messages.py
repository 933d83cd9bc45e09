"""How a worker's requests are framed for a process of ours.

Requests come from the worker, so they may be pickles. Replies from a bot's process are lines of
text, because the worker trusts nothing that has been near a bot.
"""

import marshal
import os
import pickle
import struct
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

SMALL_NUMBERS, WORDS = b"#", b"="
"""These lead a reply of actions that is not JSON: hexadecimal bytes, or text with tabs between."""

SMALL_READ_BYTES = 400
"""A read of more has to ask the system for its buffer."""
USUAL_REPLY_BYTES, MOST_USUAL_REPLIES = 100, 200
"""Each side remembers so many short replies with their actions, which saves coding them again."""

_HEAD = struct.Struct("<?I")
"""Whether the body is marshalled, and its length."""


def frame(request: Any, plain: bool) -> bytes:
    """`plain` says that it holds only built-in types."""
    # Later versions of marshal look for repeated objects, which doubles its time.
    body = marshal.dumps(request, 2) if plain else pickle.dumps(request, 5)
    return _HEAD.pack(plain, len(body)) + body


def requests_from(descriptor: int) -> Iterator[Any]:
    """They end when the worker has gone. A buffered file would cost a quick move a seventh more."""
    data, start = b"", _HEAD.size
    with suppress(EOFError):
        while data := data or os.read(descriptor, SMALL_READ_BYTES):
            if len(data) < start:
                data = _filled(descriptor, data, start)
            plain, size = _HEAD.unpack_from(data)
            if len(data) < (end := start + size):
                data = _filled(descriptor, data, end)
            yield marshal.loads(data[start:end]) if plain else pickle.loads(data[start:end])
            data = data[end:]


def _filled(descriptor: int, data: bytes, size: int) -> bytes:
    parts, missing = [data], size - len(data)
    while missing:
        if not (part := os.read(descriptor, missing)):
            raise EOFError
        parts.append(part)
        missing -= len(part)
    return b"".join(parts)
