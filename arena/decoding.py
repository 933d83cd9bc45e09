"""From a file's bytes to its text.

A game file's text is hashed into the fingerprints of stored games, so the same bytes must always
give the same text. Nothing here may depend on what the text looks like.
"""

import io
import json
import tokenize
from contextlib import suppress


def decode_text(data: bytes) -> str | None:
    """UTF-8, UTF-16 or UTF-32, or else Windows-1252. None if the bytes are not text."""
    from charset_normalizer import from_bytes

    # Left to its statistics, the library reads some short files as Chinese in UTF-16. So it gets
    # no sample to judge, and only the one Unicode encoding that the first bytes allow.
    match = from_bytes(
        data,
        cp_isolation=[json.detect_encoding(data).removesuffix("-sig"), "cp1252"],
        preemptive_behaviour=False,
        steps=1,
        chunk_size=0,
    ).best()
    return None if match is None or "\0" in str(match) else str(match)


def decode_python(data: bytes) -> str | None:
    """Source as Python reads it, coding line included. What Python cannot read is plain text.

    Notepad and PowerShell save UTF-16 and Windows-1252, which Python itself refuses.
    """
    with suppress(SyntaxError, UnicodeError, LookupError):
        text = data.decode(tokenize.detect_encoding(io.BytesIO(data).readline)[0])
        if "\0" not in text:
            return text
    return decode_text(data)


def compilable(data: bytes) -> str | bytes:
    """A Python file, for `compile` or `ast.parse`. If it is not text, they will say so."""
    text = decode_python(data)
    return data if text is None else text.lstrip("\ufeff").rstrip("\x1a")
