"""Where a worker was when it died, in case that was inside the game's code.

Python writes its stack to a file on a crash, and when a call into C keeps every thread waiting.
"""

import faulthandler
import os
import re
from contextlib import suppress
from pathlib import Path

from arena.games.catalog import GameSpec
from arena.games.library import as_in_the_workspace, is_in_a_library
from arena.games.watchdog import LONGEST_CALL

_FRAME = re.compile(r'File "(.*)", line (\d+)')
_LONGEST_FREEZE = 2 * LONGEST_CALL


class LastWords:
    def __init__(self, folder: Path) -> None:
        self._file = os.open(_path(folder, os.getpid()), os.O_WRONLY | os.O_CREAT, 0o600)
        faulthandler.enable(self._file)
        self.is_strict = False
        """Whether a freeze ends the worker. Trusted bots may take as long as they like."""

    def note_life(self) -> None:
        if self.is_strict:
            faulthandler.dump_traceback_later(_LONGEST_FREEZE, file=self._file, exit=True)
        else:
            faulthandler.cancel_dump_traceback_later()


def last_words(folder: Path, pid: int, game: GameSpec) -> str:
    """Empty unless the worker died in the game's code."""
    text = ""
    with suppress(OSError):
        text = _path(folder, pid).read_text(errors="replace")
    frames = _FRAME.findall(text)
    of_the_game = (
        f for f in frames if os.path.basename(f[0]) == game.source or is_in_a_library(f[0])
    )
    frame = next(of_the_game, None)
    if frame is None or any(file.startswith(str(folder / "bots")) for file, _ in frames):
        return ""
    froze = text.startswith("Timeout")
    what = (
        f"hangs: it kept Python busy for {_LONGEST_FREEZE} seconds" if froze else "crashed Python"
    )
    return f"{as_in_the_workspace(frame[0])}:{frame[1]}: the game {what}."


def _path(folder: Path, pid: int) -> Path:
    return folder / f"last-words-{pid}"
