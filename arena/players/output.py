"""What bots print: capped, and labelled with the game that it came from."""

import io
import os
import re
from collections.abc import Callable
from typing import Any

from arena.games.library import as_in_the_workspace
from arena.plugins.source import BotSource

BYTES_PER_BATCH = 32_768
LOADING, MANY_INSTANCES = -1, -2
"""What stands for an instance's number when output belongs to none, or to several."""
_TAIL = 8192
_MARK = "\x1e"
_STACK = "(most recent call first):"
_OWN_FRAME = re.compile(rf'  File "(<string>|{re.escape(os.path.dirname(__file__))}/.*)", .*\n')


class LabellingStream(io.TextIOBase):
    """A bot's stdout. It marks each change of the current instance, which it reads from `cell`."""

    encoding = "utf-8"
    errors = "backslashreplace"
    name, mode = "<stdout>", "w"
    line_buffering = write_through = True

    def __init__(self, sink: Callable[[bytes], object], cell: Any) -> None:
        self._sink = sink
        self._cell = cell
        self.buffer = _Bytes(self)
        self.reset()

    def reset(self) -> None:
        self._instance: int | None = None
        self.room = BYTES_PER_BATCH + 1

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 1

    def reconfigure(self, **settings: Any) -> None:
        """Changes nothing: a log is always UTF-8, and never buffered."""

    def detach(self) -> Any:
        return self.buffer

    def write(self, text: str) -> int:
        if self.room > 0 and text:
            mark = "" if self._cell[0] == self._instance else f"{_MARK}{self._cell[0]}{_MARK}"
            self._instance = self._cell[0]
            data = (mark + text[: self.room]).encode(errors="backslashreplace")
            self.room -= len(data)
            self._sink(data)
        return len(text)

    def close(self) -> None:
        """Stays open, since a trusted bot shares it with its later games."""


class _Bytes(io.RawIOBase):
    def __init__(self, stream: LabellingStream) -> None:
        self._stream = stream

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        self._stream.write(bytes(data[: max(self._stream.room, 0)]).decode(errors="replace"))
        return len(data)

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        """Stays open, though a bot's own wrapper around it closes it when it is dropped."""


class Transcript:
    """The worker's side: the start of what one bot's process printed, and its last words."""

    def __init__(self, source: BotSource) -> None:
        self._source = source
        self._head = bytearray()
        self.tail = b""

    def add(self, data: bytes) -> None:
        self._head += data[: BYTES_PER_BATCH + 1 - len(self._head)]
        self.tail = (self.tail + data[-_TAIL:])[-_TAIL:]

    def mark(self, instance: int) -> None:
        self._head += f"{_MARK}{instance}{_MARK}".encode()[: BYTES_PER_BATCH + 1 - len(self._head)]

    def take(self, label: Callable[[int], str]) -> str:
        """The lines so far, each led by the label of its instance."""
        if not self._head:
            return ""
        cut = len(self._head) > BYTES_PER_BATCH
        parts = re.split(rf"{_MARK}(-?\d{{1,12}}){_MARK}", self._head.decode(errors="replace"))
        self._head.clear()
        lines = [
            f"[{'load' if instance == LOADING else label(instance)}] {line}\n"
            for instance, text in zip([LOADING, *map(int, parts[1::2])], parts[::2])
            for line in self._with_plain_stacks(text).splitlines()
        ]
        return "".join(lines) + ("[the rest of this batch's output is left out]\n" if cut else "")

    def _with_plain_stacks(self, text: str) -> str:
        """The stack that Python prints for a bot that hangs has Arena's frames, and whole paths."""
        if _STACK not in text:
            return text
        text = _OWN_FRAME.sub("", text).replace(self._source.path, self._source.shown)
        return as_in_the_workspace(text)
