"""Stopping a game file's code that hangs, or that ends the process, at the line where it is."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from types import FrameType
from typing import NoReturn

from arena.errors import ArenaError
from arena.games.blame import BOT_PREFIX, GAME_ERRORS, MODULE_PREFIX, GameStopped, game_file_error

LONGEST_CALL = 20
"""Seconds for one call of a game's method. Loading the game may take three times as long."""
_LOADERS = ("_module", "make")


@contextmanager
def watching_games(on_tick: Callable[[], None] = lambda: None) -> Iterator[None]:
    """Whatever comes out of a game file's code leaves this as an `ArenaError` with its line."""
    # Only the main thread can be interrupted.
    in_main = threading.current_thread() is threading.main_thread()
    try:
        with _watched(on_tick) if in_main else nullcontext():
            yield
    except ArenaError:
        raise
    except GAME_ERRORS as error:
        if blamed := game_file_error(error):
            raise blamed from None
        raise


@contextmanager
def _watched(on_tick: Callable[[], None]) -> Iterator[None]:
    done, real_exit = threading.Event(), os._exit

    def guarded_exit(status: int) -> NoReturn:
        if _call_into_game(sys._getframe()):
            raise SystemExit(status)
        real_exit(status)

    before = signal.signal(signal.SIGUSR2, _interrupt)
    os._exit = guarded_exit
    watcher = threading.Thread(target=_watch, args=(done, on_tick), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()
        os._exit = real_exit
        signal.signal(signal.SIGUSR2, before)


def _watch(done: threading.Event, on_tick: Callable[[], None]) -> None:
    """It counts its own ticks, so that time for which the process was stopped does not count."""
    main = threading.main_thread().ident or 0
    call, seconds = None, 0
    while not done.wait(1):
        on_tick()
        now = _call_into_game(sys._current_frames().get(main))
        call, seconds = now, seconds + 1 if now is call else 0
        if call and seconds >= _allowed(call):
            signal.pthread_kill(main, signal.SIGUSR2)


def _allowed(call: FrameType) -> int:
    loading = call.f_back is not None and call.f_back.f_code.co_name in _LOADERS
    return LONGEST_CALL * (3 if loading else 1)


def _interrupt(number: int, frame: FrameType | None) -> None:
    if call := _call_into_game(frame):
        method, seconds = call.f_code.co_name, _allowed(call)
        raise GameStopped(f"the game hangs: {method}() had not returned after {seconds} seconds")


def _call_into_game(frame: FrameType | None) -> FrameType | None:
    """The outermost frame of a game's code, unless a bot called it or a debugger has it."""
    call = None
    while frame:
        module = str(frame.f_globals.get("__name__"))
        if module.startswith(BOT_PREFIX) or module == "bdb":
            return None
        if module.startswith(MODULE_PREFIX):
            call = frame
        frame = frame.f_back
    return call
