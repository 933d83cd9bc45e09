"""A bot's process: it shuts itself in, then serves a Python bot or becomes a program."""

import faulthandler
import gc
import json
import os
import signal
import site
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn

from arena.games.blame import GAME_ERRORS, described
from arena.games.catalog import GameSpec
from arena.games.interface import Game
from arena.games.library import use_copy
from arena.players.answers import PLAIN, as_answer
from arena.players.generators import seed_globals
from arena.players.instances import BotInstances, log_traceback
from arena.players.messages import (
    MOST_USUAL_REPLIES,
    SMALL_NUMBERS,
    USUAL_REPLY_BYTES,
    WORDS,
    requests_from,
)
from arena.players.output import LabellingStream
from arena.players.player import PlayerLost
from arena.players.sandbox import adaptations, confinement, surroundings
from arena.players.shared_page import SharedPage
from arena.plugins import clock

_REPLY_BYTES_PER_INSTANCE = 256
_encode = json.JSONEncoder(separators=(",", ":"), default=vars, check_circular=False).encode
_exit = os._exit


def prepare() -> None:
    """All that is the same for every bot, so that it can be done before a fork."""
    if sys.version_info >= (3, 14):
        faulthandler.enable(2, all_threads=False, c_stack=False)  # which would bury the bot's line
    else:
        faulthandler.enable(2, all_threads=False)
    faulthandler.register(signal.SIGUSR1, 2, all_threads=False, chain=True)
    site.setquit()
    adaptations.adapt()
    confinement.prepare()


def run(parent: int, request_fd: int, reply_fd: int, page_fd: int) -> NoReturn:
    """Its stdout and stderr lead to the worker already, and it has no descriptors but these."""
    confinement.die_with(parent)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    requests = requests_from(request_fd)
    with suppress(StopIteration):
        page = SharedPage(page_fd)
        os.close(page_fd)
        sys.path[:], folder, readable, scratch, memory_mb, command, library = next(requests)
        os.environ.update(surroundings.scratch_variables(scratch))
        os.chdir(folder)
        tempfile.tempdir = None
        missing = confinement.confine(readable, scratch, memory_mb, may_exec=bool(command))
        _send(reply_fd, json.dumps(missing).encode())
        if command:
            if library:
                os.environ["PYTHONPATH"] = library
            _become(command, request_fd, reply_fd)
        stream = sys.stdout = sys.stderr = LabellingStream(partial(os.write, 1), page.instance)
        game = _load_game(next(requests), library, reply_fd)
        _serve(_load(game, next(requests), reply_fd, page, stream), stream, requests, reply_fd)
    _exit(0)


def _send(reply_fd: int, line: bytes) -> None:
    line += b"\n"
    while line := line[os.write(reply_fd, line) :]:
        pass  # a signal cut it short


def _exit_with_a_trace(status: int) -> NoReturn:
    faulthandler.dump_traceback(2, all_threads=False)
    _exit(status)


def _become(command: list[str], request_fd: int, reply_fd: int) -> NoReturn:
    for source, target in ((request_fd, 0), (reply_fd, 1)):
        os.dup2(source, target)
        os.close(source)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execv(command[0], command)
    except OSError as error:
        print(f"cannot run {os.path.basename(command[0])}: {error.strerror}", file=sys.stderr)
        _exit(127)


def _load_game(spec: GameSpec, library: str | None, reply_fd: int) -> Game:
    use_copy(spec.library, library)
    try:
        game = spec.load()
    except GAME_ERRORS as error:
        _send(reply_fd, _encode(described(error)).encode())
        _exit(0)
    _send(reply_fd, b"null")
    return game


def _load(
    game: Game, request: Any, reply_fd: int, page: SharedPage, stream: LabellingStream
) -> BotInstances:
    os._exit = _exit_with_a_trace
    clock.current = page
    source, params, limits = request
    sys.argv = [source.path]
    on_error = partial(log_traceback, stream, source)
    bots = BotInstances(source, game, limits, page.instance, on_error)
    seed_globals(0)
    try:
        _send(reply_fd, _encode(bots.load(params)).encode())
    except PlayerLost as lost:
        _send(reply_fd, _encode(lost.fault).encode())
        _exit(0)
    # A message makes thousands of short-lived tuples, each of which would bring a collection near.
    gc.freeze()
    gc.set_threshold(20_000)
    return bots


def _serve(
    bots: BotInstances, stream: LabellingStream, requests: Iterator[Any], reply_fd: int
) -> None:
    """A request is a tuple that names a method of the bots, and says whether it wants a reply.

    Or it is a list, of the arguments of `act_one`.
    """
    usual_replies: dict[int | str, bytes] = {}
    for request in requests:
        # Each move of a bot that is alone comes this way, so it is written out.
        if type(request) is list:
            answer = bots.act_one(request[0], request[1])
            if type(answer) not in PLAIN:
                _send(reply_fd, _actions([as_answer(answer)]))
            elif reply := usual_replies.get(answer):
                os.write(reply_fd, reply)
            else:
                _send(reply_fd, line := _actions([answer]))
                if len(line) < USUAL_REPLY_BYTES and len(usual_replies) < MOST_USUAL_REPLIES:
                    usual_replies[answer] = line + b"\n"
            continue
        method, wants_reply, *arguments = request
        result = getattr(bots, method)(*arguments)
        if method in ("act_bundled", "act_on_decoded", "act"):
            _send(reply_fd, _actions(result))
        elif wants_reply:
            _send(reply_fd, _encode(result).encode())
        elif method == "begin":
            stream.reset()


def _actions(answers: list[Any]) -> bytes:
    """Most answers are small numbers or one word, and those go quicker than JSON does."""
    with suppress(TypeError, ValueError):
        if type(answers[0]) is not str:
            return SMALL_NUMBERS + bytes(answers).hex().encode()
        words = "\t".join(answers).encode()
        is_short = len(words) < _REPLY_BYTES_PER_INSTANCE * len(answers)
        if is_short and words.count(b"\t") == len(answers) - 1 and b"\n" not in words:
            return WORDS + words
    try:
        line = _encode(answers)
    except ValueError:  # an integer with too many digits to write
        line = ""
    if not 0 < len(line) <= _REPLY_BYTES_PER_INSTANCE * len(answers):
        line = _encode(list(map(as_answer, answers)))
    return line.encode()
