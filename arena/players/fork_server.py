"""The process that bots' processes are forked from, which saves each the start of Python.

Every bot can read what this process has ever held. So it is sent only descriptors, process ids and
games' rules, and never a seed, a deal, params, or anything about a bot.
"""

import gc
import os
import signal
import socket
import sys
import traceback
from importlib import import_module
from itertools import pairwise
from typing import NoReturn

from arena.players import child
from arena.players.messages import requests_from
from arena.players.sandbox import confinement

FORK, POLL, WAIT, LOAD_GAME = b"f", b"p", b"w", b"g"
"""A request is one of these and a number, and its reply is a number."""
NUMBER_BYTES = 8
STILL_RUNNING = 1 << 32

_OFTEN_IMPORTED = ("bisect", "copy", "dataclasses", "heapq", "itertools", "math", "traceback")


def serve() -> None:
    parent, line_fd = map(int, sys.argv[1:])
    confinement.die_with(parent)
    line = socket.socket(fileno=line_fd)
    # Standard input brings what is too large for a request.
    large = requests_from(0)
    sys.path[:] = next(large)
    for name in (*_OFTEN_IMPORTED, "arena.games.catalog", "arena.plugins.sharing"):
        import_module(name)
    child.prepare()
    gc.freeze()  # or a collection in a child would copy every page
    while True:
        request, descriptors, _, _ = socket.recv_fds(line, 1 + NUMBER_BYTES, 4)
        if not request:
            os._exit(0)
        kind, pid, reply = request[:1], int.from_bytes(request[1:]), 0
        if kind == FORK:
            reply = _fork(line, descriptors)
        elif kind == LOAD_GAME:
            next(large).load()
            gc.freeze()
        else:
            # Only on request, so that the id is never reused while the worker may signal it.
            ended, status = os.waitpid(pid, os.WNOHANG if kind == POLL else 0)
            reply = os.waitstatus_to_exitcode(status) if ended else STILL_RUNNING
        line.send(reply.to_bytes(NUMBER_BYTES, signed=True))


def _fork(line: socket.socket, descriptors: list[int]) -> int:
    """The child's id, or an error's number negated."""
    server = os.getpid()
    try:
        if not (pid := os.fork()):
            line.close()
            _be_the_child(server, *descriptors)
    except OSError as error:
        pid = -(error.errno or 1)
    for descriptor in descriptors:
        os.close(descriptor)
    return pid


def _be_the_child(server: int, output: int, *own: int) -> NoReturn:
    try:
        os.setsid()
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(output, 1)
        os.dup2(output, 2)
        edges = [2, *sorted(own), os.sysconf("SC_OPEN_MAX")]
        for below, above in pairwise(edges):
            os.closerange(below + 1, above)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        child.run(server, *own)
    except BaseException:
        os.write(2, traceback.format_exc().encode(errors="replace"))
    finally:
        # Whatever happens, never back into the server's loop.
        child._exit(1)
