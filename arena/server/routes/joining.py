"""Coming in by the code or by a link, and leaving."""

import asyncio
import time
from datetime import UTC, datetime

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from arena.contest.live.accounts import is_the_code, join
from arena.contest.live.refusals import NotAllowed
from arena.contest.record import Entrant
from arena.errors import ArenaError
from arena.server.access import Anyone, NotSignedIn, SignedIn, sign_in, user_with
from arena.server.bodies import SmallForm
from arena.server.pages import page, see, status_of
from arena.server.site import Site, TheSite

router = APIRouter()


async def admit(request: Request, site: Site, name: str, code: str) -> tuple[Entrant, str]:
    """Returns the new entrant, and their token."""
    address = request.client.host if request.client else ""
    if wait := site.wrong_codes.wait_for_turn(address, time.monotonic()):
        await asyncio.sleep(wait)
    if not is_the_code(code, site.join_code):
        site.wrong_codes.count(address, time.monotonic())
        raise NotAllowed("That is not the code. Ask the organiser for it.")
    if (deadline := site.terms.deadlines.general) and datetime.now(UTC) > deadline:
        raise NotAllowed("The deadline has passed, so nobody can join.")

    def enter() -> tuple[Entrant, str]:
        with site.record() as record:
            return join(record, site.terms, name.strip())

    return await run_in_threadpool(enter)


@router.get("/join")
async def join_form(request: Request, user: Anyone) -> Response:
    return page(request, "join.html", name="", problem="")


@router.post("/join")
async def join_by_form(request: Request, site: TheSite, user: Anyone, form: SmallForm) -> Response:
    try:
        _, token = await admit(request, site, form["name"], form["code"])
    except ArenaError as error:
        return page(request, "join.html", status_of(error), name=form["name"], problem=str(error))
    return sign_in(request, see("/me"), site, token)


@router.get("/enter/{token}")
def enter(request: Request, token: str, site: TheSite, user: Anyone) -> Response:
    if not (holder := user_with(site, token, by_cookie=True)).token:
        raise NotSignedIn("This link is not whole, or a newer one has replaced it.")
    return sign_in(request, see("/organiser" if holder.is_organiser else "/me"), site, token)


@router.post("/leave")
async def leave(request: Request, site: TheSite, user: SignedIn, form: SmallForm) -> Response:
    return sign_in(request, see("/"), site, "")
