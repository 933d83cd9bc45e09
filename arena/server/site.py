"""What all the routes share: the contest, its board, and the processes beside the site."""

import os
from functools import cached_property
from pathlib import Path
from typing import Annotated

from fastapi import Depends, Request

from arena.contest.live.board import FILE_NAME, Board, read_board
from arena.contest.live.processes import Helper, Served
from arena.contest.live.refusals import NotFound
from arena.contest.live.wrong_codes import WrongCodes
from arena.contest.record import Record
from arena.contest.terms import Terms
from arena.store.database import FILE_NAME as STORE_NAME
from arena.store.database import Store
from arena.store.location import grades_root, results_root


class Site:
    def __init__(self, served: Served, terms: Terms, join_code: str) -> None:
        self.served, self.terms, self.join_code = served, terms, join_code
        self.t = terms.tournament
        self.results_folder = results_root(self.t.workspace) / self.t.name
        self.grades_folder = grades_root(self.t.workspace) / self.t.name
        self.wrong_codes = WrongCodes()
        self.grader: Helper | None = None
        self._board: tuple[object, Board] = None, Board()
        self.made_of_board: dict[str, object] = {}
        """What has been drawn from the present board, and need not be again."""

    def record(self) -> Record:
        return Record(self.terms.folder)

    def store(self) -> Store:
        if not self.board().run or not (self.results_folder / STORE_NAME).exists():
            raise NotFound("No games have been played yet.")
        return Store(self.results_folder)

    @cached_property
    def _board_file(self) -> Path:
        return self.terms.folder / FILE_NAME

    def board(self) -> Board:
        try:
            found = os.stat(self._board_file)
            stamp = found.st_ino, found.st_mtime_ns, found.st_size
        except FileNotFoundError:
            stamp = None
        if stamp != self._board[0]:
            self._board, self.made_of_board = (stamp, read_board(self.terms.folder)), {}
        return self._board[1]


async def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


TheSite = Annotated[Site, Depends(site_of)]
