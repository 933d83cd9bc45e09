"""A bot's values as 64-bit words, which is how compiled code reads them.

A sequence is one word that gives the distance to its length, after which come its items.
"""

import hashlib
import struct
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

import numpy as np

LARGEST = 2**53
"""Up to here a whole number is also a float, so mixing the two cannot differ from Python."""

Item = Literal["bool", "int", "float", "text", "none"]
_ITEMS: dict[type, Item] = {
    bool: "bool",
    int: "int",
    np.int64: "int",
    float: "float",
    np.float64: "float",
    str: "text",
    type(None): "none",
}


class Unsupported(ValueError):
    """The text completes the sentence "self.x is ..."."""


class Shape(NamedTuple):
    item: Item
    depth: int = 0
    """0 for a single value, 1 for a sequence of them, and so on."""
    array: bool = False
    writable: bool = False


def is_sequence(value: object) -> bool:
    return type(value) in (tuple, list) or (type(value) is np.ndarray and value.ndim > 0)


def nested(value: Any, depth: int = 0) -> Iterator[tuple[Any, int]]:
    """The value and everything in it, each with its depth."""
    if depth > 8:
        raise Unsupported("nested too deeply")
    yield value, depth
    if is_sequence(value):
        for part in value:
            yield from nested(part, depth + 1)


def shape_of(value: object) -> Shape:
    items: set[Item] = set()
    depths, deepest, array = set(), 0, False
    for part, depth in nested(value):
        if is_sequence(part):
            deepest, array = max(deepest, depth + 1), array or type(part) is np.ndarray
            continue
        what = "a sequence that holds " if depth else ""
        if type(part) not in _ITEMS:
            raise Unsupported(f"{what}an object of type {type(part).__name__}")
        if _ITEMS[type(part)] == "int" and not -LARGEST <= part < LARGEST:
            raise Unsupported(f"{what}a whole number beyond 2**53")
        items.add(_ITEMS[type(part)])
        depths.add(depth)
    if items == {"int", "float"}:
        items = {"float"}
    if len(items) > 1 or depths - {deepest}:
        raise Unsupported("a sequence of mixed things")
    return Shape(items.pop() if items else "int", deepest, array)


def text_code(text: str) -> int:
    """Compiled code can only compare texts, so a hash stands for each."""
    digest = hashlib.sha256(text.encode(errors="surrogatepass")).digest()
    return int.from_bytes(digest[:8], "little", signed=True)


def put(words: list[int], slot: int, value: Any, item: Item) -> None:
    """Write a value into its slot. The items of a sequence go on the end."""
    if is_sequence(value):
        start = len(words)
        words[slot] = start - slot
        words += [len(value)] + [0] * len(value)
        for index, part in enumerate(value, start + 1):
            put(words, index, part, item)
    elif item == "float":
        (words[slot],) = struct.unpack("q", struct.pack("d", value))
    elif item == "text":
        words[slot] = text_code(value)
    else:
        words[slot] = int(value or 0)


def words_of(value: object, shape: Shape) -> list[int]:
    words = [0]
    put(words, 0, value, shape.item)
    return words
