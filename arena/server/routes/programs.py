"""The routes for programs. They take a token in a header, and answer in JSON."""

import json
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse

from arena.contest.live.uploads import state_of
from arena.contest.record import Entrant, Upload
from arena.errors import ArenaError
from arena.server.access import AnEntrant, Anyone
from arena.server.bodies import read_json
from arena.server.routes.entrant import take_upload
from arena.server.routes.joining import admit
from arena.server.site import TheSite

router = APIRouter()


@router.get("/api/leaderboard")
async def leaderboard(site: TheSite, user: Anyone) -> Response:
    board, made = site.board(), site.made_of_board
    if "json" not in made:
        made["json"] = json.dumps(board.rows).encode()
    return Response(made["json"], media_type="application/json")


@router.post("/api/join")
async def join(request: Request, site: TheSite, user: Anyone) -> Response:
    given = await read_json(request)
    name, code = given.get("name"), given.get("code", "")
    if not isinstance(name, str) or not isinstance(code, str | int):
        raise ArenaError('"name" and "code" must be text.')
    entrant, token = await admit(request, site, name, str(code))
    return JSONResponse({"token": token, "name": entrant.bot})


@router.post("/api/submissions")
async def submit(request: Request, site: TheSite, entrant: AnEntrant) -> Response:
    return JSONResponse(_version(await take_upload(request, site, entrant), entrant), 202)


@router.get("/api/me")
def me(site: TheSite, entrant: AnEntrant) -> Response:
    with site.record() as record, record.reading():
        entrant = record.entrant(entrant.number) or entrant
        versions = [_version(upload, entrant) for upload in record.uploads_of(entrant.number)]
    return JSONResponse({"name": entrant.bot, "versions": versions})


def _version(upload: Upload, entrant: Entrant) -> dict[str, Any]:
    return {
        "version": upload.number,
        "state": state_of(upload, entrant),
        "time": upload.received.isoformat(timespec="seconds"),
        "check": "\n".join(filter(None, (upload.remarks, upload.report or upload.problem))),
    }
