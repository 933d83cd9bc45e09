"""What a call from Python shows as it goes: warnings, and in a notebook a progress bar."""

import html
import inspect
import re
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from numbers import Integral
from typing import Any

from arena.classes.restoring import line_at
from arena.errors import ArenaError
from arena.games.watchdog import watching_games
from arena.running.progress import Progress

_SECONDS_BETWEEN_UPDATES = 0.2
_SWITCHES = ("fresh", "trusted")
_PLACE = re.compile(r"([^\s:]+\.py):(\d+)")
_FLAG = re.compile(r"(?<![\w-])--([a-z]+(?:-[a-z]+)*)( (?=[A-Z\d]))?")


class PythonWatcher(Progress):
    """Messages name a command's flags. `function` is what has them as arguments."""

    def __init__(self, function: Callable[..., object] | None) -> None:
        super().__init__()
        self._arguments = set(inspect.signature(function).parameters if function else ())
        self._bar: Any = None
        self._shown = 0.0

    def worded(self, text: str) -> str:
        """With `openings=4` for `--openings 4`."""

        def argument(flag: re.Match[str]) -> str:
            name = flag[1].replace("-", "_")
            if name not in self._arguments:
                return flag[0]
            if name in _SWITCHES:
                return f"{name}=True{flag[2] or ''}"
            return f"{name}=" if flag[2] else f"`{name}`"

        return _FLAG.sub(argument, text)

    def notice(self, text: str) -> None:
        warnings.warn(self.worded(text), stacklevel=_level_of_the_caller())

    def status(self, text: str) -> None:
        self.show(text, 0, 0)

    def show(self, text: str, done: int, total: int) -> None:
        if not _in_a_notebook():
            return
        if done != total and time.monotonic() - self._shown < _SECONDS_BETWEEN_UPDATES:
            return
        self._shown = time.monotonic()
        amount = f' value="{done}" max="{total}"' if total else ""
        bar = f"<progress{amount}></progress> {html.escape(text)}"
        self._display({"text/html": bar, "text/plain": text})

    def _display(self, data: dict[str, str]) -> None:
        if self._bar is None:
            self._bar = import_module("IPython.display").display(data, raw=True, display_id=True)
        else:
            self._bar.update(data, raw=True)

    def close(self) -> None:
        if self._bar is not None:
            self._display({"text/html": "", "text/plain": ""})


@contextmanager
def called_from_python(
    function: Callable[..., object] | None = None, doing: str = "loading the bots"
) -> Iterator[PythonWatcher]:
    watcher = PythonWatcher(function)
    watcher.status(doing)
    try:
        with watching_games():
            yield watcher
    except ArenaError as error:
        text = watcher.worded(str(error))
        lines = (line_at(file, int(number)) for file, number in _PLACE.findall(text))
        if line := next(filter(None, lines), ""):
            text = f"{text.removesuffix('.')}. {line}"
        raise ArenaError(text) from None  # Arena's own frames would bury the message
    finally:
        watcher.close()


def require_whole(least: int, **arguments: object) -> None:
    for name, value in arguments.items():
        if value is not None and not isinstance(value, Integral):
            raise ArenaError(f"{name} must be a whole number, not {value!r}.")
        if value is not None and int(value) < least:
            raise ArenaError(f"{name} must be at least {least}, not {value}.")


def _level_of_the_caller() -> int:
    """Python shows a warning once for each place, so one given from here would be shown once."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back and str(frame.f_globals.get("__name__")).startswith(
        ("arena.", "contextlib")
    ):
        level, frame = level + 1, frame.f_back
    return level


def _in_a_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")
