"""Carrying a worker's log records to the parent's logger."""

import logging
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection
from typing import Any

from multiprocessing_logging import MultiProcessingHandler

log = logging.getLogger("arena")


class _Line:
    """As much of a queue as logging needs, over a pipe that has one writer.

    A real queue has a lock, which a worker killed while logging would never release, and its
    `qsize()`, which closing calls, fails on macOS. A pipe just ends when its writer does.
    """

    def __init__(self, end: Connection) -> None:
        self.put_nowait = end.send
        self.close = end.close
        self._end = end

    def get(self, timeout: float) -> Any:
        return self._end.recv()

    def qsize(self) -> int:
        return 1  # read on to the pipe's end

    def join_thread(self) -> None:
        pass


class _Forward(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        log.handle(record)


class Receiver(MultiProcessingHandler):  # type: ignore[misc]
    """The parent's end, one for each worker. `close` returns once that worker has ended."""

    def __init__(self, name: str, end: Connection) -> None:
        self._line = _Line(end)
        super().__init__(name, sub_handler=_Forward())

    queue = property(lambda self: self._line, lambda self, unused: None)


def send_logs_to(end: Connection) -> None:
    log.addHandler(QueueHandler(_Line(end)))  # type: ignore[arg-type]
    log.setLevel(logging.INFO)
    log.propagate = False
