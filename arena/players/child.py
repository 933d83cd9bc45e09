"""The start of a bot's process: shut itself in, then serve a Python bot or become a program.

Requests come from the worker, so they may be pickles. Replies are lines of text, because the
worker trusts nothing that has been near a bot.
"""

import faulthandler
import gc
import json
import marshal
import mmap
import os
import pickle
import signal
import site
import sys
from functools import partial
from typing import Any, BinaryIO, NoReturn

from arena.players.answers import as_answer
from arena.players.instances import BotInstances, log_traceback, seed_globals
from arena.players.output import LabellingStream
from arena.players.player import PlayerLost
from arena.players.sandbox import adaptations, confinement

MARSHAL, PICKLE = b"m", b"p"
REPLY_BYTES_PER_INSTANCE = 256
SMALL_NUMBERS = "#"


def frame(request: Any, plain: bool) -> bytes:
    # Later versions of marshal look for repeated objects, which doubles its time.
    body = marshal.dumps(request, 2) if plain else pickle.dumps(request, 5)
    return (MARSHAL if plain else PICKLE) + len(body).to_bytes(4) + body


def _receive(stream: BinaryIO) -> Any:
    head = stream.read(5)
    if len(head) < 5:
        _exit(0)
    body = stream.read(int.from_bytes(head[1:]))
    return marshal.loads(body) if head[:1] == MARSHAL else pickle.loads(body)


def _send(stream: BinaryIO, line: str) -> None:
    stream.write(line.encode() + b"\n")
    stream.flush()


_exit = os._exit


def _exit_with_a_trace(status: int) -> NoReturn:
    faulthandler.dump_traceback(2, all_threads=False)
    _exit(status)


def main() -> None:
    parent, request_fd, reply_fd, cell_fd = map(int, sys.argv[1:])
    confinement.die_with(parent)
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    with open(request_fd, "rb") as requests, open(reply_fd, "wb") as replies:
        cell = memoryview(mmap.mmap(cell_fd, 8)).cast("q")
        os.close(cell_fd)
        sys.path[:], readable, scratch, memory_mb, command = _receive(requests)
        missing = confinement.confine(readable, scratch, memory_mb, may_exec=bool(command))
        _send(replies, json.dumps(missing))
        if command:
            _become(command, request_fd, reply_fd)
        adaptations.adapt()
        _serve(requests, replies, cell)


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


def _serve(requests: BinaryIO, replies: BinaryIO, cell: Any) -> NoReturn:
    if sys.version_info >= (3, 14):
        faulthandler.enable(2, all_threads=False, c_stack=False)  # which would bury the bot's line
    else:
        faulthandler.enable(2, all_threads=False)
    faulthandler.register(signal.SIGUSR1, 2, all_threads=False, chain=True)
    os._exit = _exit_with_a_trace
    site.setquit()
    stream = sys.stdout = sys.stderr = LabellingStream(lambda data: os.write(1, data), cell)
    encode = json.JSONEncoder(separators=(",", ":"), default=vars, check_circular=False).encode

    source, spec, params = _receive(requests)
    bots = BotInstances(source, spec.load(), cell, partial(log_traceback, stream, source))
    seed_globals(0)
    try:
        _send(replies, encode(bots.load(params)))
    except PlayerLost as lost:
        _send(replies, encode(lost.fault))
        _exit(0)
    # A message makes thousands of short-lived tuples, each of which would bring a collection near.
    gc.freeze()
    gc.set_threshold(20_000)
    while True:
        method, *arguments = _receive(requests)
        if method == "begin":
            stream.reset()
        answers = getattr(bots, method)(*arguments)
        if method in ("act", "act_bundled"):
            # Cards and other small numbers, which is most answers, go quicker in hexadecimal.
            try:
                _send(replies, SMALL_NUMBERS + bytes(answers).hex())
                continue
            except (TypeError, ValueError):
                pass
        try:
            line = encode(answers)
        except ValueError:  # an integer with too many digits to write
            line = ""
        if method in ("act", "act_bundled") and not 0 < len(line) <= REPLY_BYTES_PER_INSTANCE * len(
            answers
        ):
            line = encode(list(map(as_answer, answers)))
        _send(replies, line)
