"""Making responses: pages, downloads and redirections."""

from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment
from markupsafe import Markup

from arena.contest.live.refusals import NameTaken, NotAllowed, NotFound, TooLarge, TooMany
from arena.dates import moment_text
from arena.errors import ArenaError
from arena.report.templates import environment
from arena.server.access import NotSignedIn, User
from arena.server.site import Site

PARTS = Path(__file__).with_name("page")
_STATUSES = {
    NotSignedIn: 401,
    NotAllowed: 403,
    NotFound: 404,
    NameTaken: 409,
    TooLarge: 413,
    TooMany: 429,
}
PHASES = {
    "starting": "Starting",
    "playing": "Games are being played",
    "resting": "Up to date",
    "paused": "Paused",
    "playing_final": "The final is being played",
    "final": "Final standings",
    "stopped": "Games have stopped",
}


@cache
def templates() -> Environment:
    made = environment(PARTS)
    made.filters |= {"when": _when, "link": lambda bot: f"/bots/{quote(bot)}"}
    return made


def _when(moment: datetime | float) -> Markup:
    """A script puts it into the reader's own zone."""
    moment = moment if isinstance(moment, datetime) else datetime.fromtimestamp(moment).astimezone()
    whole = moment.replace(microsecond=0)
    return Markup('<time datetime="{}">{}</time>').format(whole.isoformat(), moment_text(whole))


def page(request: Request, template: str, status: int = 200, **values: Any) -> Response:
    site: Site = request.app.state.site
    board = site.board()
    shared = {
        "t": site.t,
        "user": getattr(request.state, "user", None) or User(),
        "board": board,
        "phase": PHASES[board.phase],
        "deadline": site.terms.deadlines.general,
        "path": request.scope["path"],
    }
    return HTMLResponse(templates().get_template(template).render(shared | values), status)


def status_of(error: ArenaError) -> int:
    return _STATUSES.get(type(error), 400)


def see(path: str) -> Response:
    return RedirectResponse(path, 303)


def as_a_download(name: str) -> dict[str, str]:
    return {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}


def csv_file(text: str | bytes, name: str) -> Response:
    return Response(text, media_type="text/csv", headers=as_a_download(name))


def address_of(request: Request) -> str:
    """As the one who asks reaches this site, with no slash at its end."""
    return str(request.base_url).rstrip("/")
