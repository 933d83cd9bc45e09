"""One bot, and one game. Their authors and the organiser see more of them than others do."""

import threading

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse

from arena.analysis.one_bot import BotResults
from arena.contest.live.accounts import entrant_named
from arena.contest.live.board import ratings_of
from arena.contest.live.challenges import challenge_numbered, kept_game
from arena.contest.live.refusals import NotAllowed, NotFound
from arena.contest.live.uploads import code_of, state_of, version_of
from arena.errors import ArenaError
from arena.games.interface import Game
from arena.replays.played import Played
from arena.replays.replay_data import replay_data
from arena.running.replaying import has_its_moves, stored_replay
from arena.server.access import Anyone, SignedIn, User
from arena.server.charts import RatingChart
from arena.server.pages import page
from arena.server.site import Site, TheSite

router = APIRouter()
_LOG_CHARACTERS = 4000
_WORK_FOR_A_REPLAY = 200_000
"""About a second at most."""
_ONE_AT_A_TIME = threading.Lock()
"""So that many replays at once leave the other pages their share."""


@router.get("/bots/{name}")
def bot(request: Request, name: str, site: TheSite, user: Anyone) -> Response:
    board = site.board()
    with site.record() as record:
        entrant, points = entrant_named(record.entrants(), name), ratings_of(record, name)
        uploads = record.uploads_of(entrant.number) if entrant else []
    if not (row := board.row_of(name)) and not (entrant and (points or user.may_see(name))):
        raise NotFound("No bot of that name is playing.")
    results = None
    if row:
        with site.store() as store:
            results = BotResults(store.run(board.run, only_with=name), name)
    is_own = user.may_see(name)
    return page(
        request,
        "bot.html",
        name=name,
        row=row,
        ranked=sum(bool(r["games"]) and r["role"] == row["role"] for r in board.rows) if row else 0,
        chart=RatingChart(points) if points else None,
        results=results,
        is_own=is_own,
        is_the_organisers=not entrant,
        author=entrant if user.is_organiser else None,
        versions=[
            (u, state_of(u, entrant)) for u in reversed(uploads) if entrant and user.is_organiser
        ],
        log=log_of(site, name)[:_LOG_CHARACTERS] if is_own and row else "",
    )


def log_of(site: Site, bot: str) -> str:
    """Of its present version. `bot` is known to be the name of one."""
    try:
        return (site.results_folder / "logs" / f"{bot}.log").read_text("utf-8", "replace")
    except FileNotFoundError:
        return ""


@router.get("/bots/{name}/log")
@router.get("/api/bots/{name}/log")
def log(name: str, site: TheSite, user: SignedIn) -> Response:
    user.require_sight_of(name)
    with site.record() as record:
        if not site.board().row_of(name) and not entrant_named(record.entrants(), name):
            raise NotFound("There is no bot of that name.")
    return PlainTextResponse(log_of(site, name))


@router.get("/bots/{name}/versions/{number:int}")
def version(request: Request, name: str, number: int, site: TheSite, user: SignedIn) -> Response:
    user.require_sight_of(name)
    with site.record() as record:
        if not (entrant := entrant_named(record.entrants(), name)):
            raise NotFound("No entrant has a bot of that name.")
        upload = version_of(record, entrant, number)
    code, state = code_of(site.terms, upload), state_of(upload, entrant)
    return page(request, "version.html", name=name, upload=upload, state=state, code=code)


@router.get("/games/{run:int}/{game_id}")
def game(request: Request, run: int, game_id: str, site: TheSite, user: Anyone) -> Response:
    with _ONE_AT_A_TIME:
        with site.store() as store:
            try:
                replay, among = stored_replay(store, game_id, site.t.workspace, run)
            except ArenaError:
                raise NotFound("There is no such game.") from None
        if not has_its_moves(replay, among):
            raise NotFound("This game's moves were not kept.")
        return _replay_page(request, user, replay.game, replay.played, is_a_challenge=False)


@router.get("/challenges/{number:int}")
def challenge(request: Request, number: int, site: TheSite, user: SignedIn) -> Response:
    with site.record() as record:
        asked = challenge_numbered(record, number)
        if not user.is_organiser and not (user.entrant and user.entrant.number == asked.entrant):
            raise NotAllowed("This is someone else's challenge.")
        if asked.problem or not asked.is_over:
            return page(request, "challenge.html", challenge=asked)
        run, played = kept_game(record, number)
    with _ONE_AT_A_TIME:
        with site.store() as store:
            rules = store.run(run, only_with=played.names[0]).rules()
        return _replay_page(request, user, rules, played, is_a_challenge=True)


def _replay_page(
    request: Request, user: User, rules: Game, played: Played, *, is_a_challenge: bool
) -> Response:
    if not user.is_organiser:
        played = played.told_to(user.entrant.bot if user.entrant else None)
    made = replay_data(rules, played, most_work=_WORK_FOR_A_REPLAY)
    names = played.table.names
    return page(request, "game.html", replays=[made], names=names, is_a_challenge=is_a_challenge)
