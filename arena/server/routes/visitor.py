"""What anyone may see of the contest as a whole."""

import inspect
import sys
from functools import cache, lru_cache

from fastapi import APIRouter, Request, Response
from markupsafe import Markup, escape

from arena.contest.deadlines import Deadlines
from arena.contest.kit import baselines_given_out, kit_bytes
from arena.contest.live import challenges, uploads
from arena.contest.live.refusals import NotFound
from arena.contest.terms import Terms
from arena.games.catalog import spec_of
from arena.games.interface import Game
from arena.plugins.source import Entry
from arena.report.templates import PARTS as REPORT_PARTS
from arena.running.live_ladder import ENOUGH_GAMES
from arena.server.access import Anyone
from arena.server.charts import standings_by_role
from arena.server.pages import PARTS, address_of, as_a_download, csv_file, page, templates
from arena.server.site import TheSite
from arena.text import clip

router = APIRouter()
_STATIC = {
    "site.css": (
        "text/css",
        [REPORT_PARTS / "page.css", REPORT_PARTS / "viewer.css", PARTS / "site.css"],
    ),
    "site.js": ("text/javascript", [PARTS / "site.js"]),
    "viewer.js": ("text/javascript", [REPORT_PARTS / "drawing.js", REPORT_PARTS / "viewer.js"]),
    "icon.svg": ("image/svg+xml", [PARTS / "icon.svg"]),
}
_MOST_CHARACTERS = 50_000


@router.get("/")
async def leaderboard(request: Request, site: TheSite, user: Anyone) -> Response:
    board, made = site.board(), site.made_of_board
    if "table" not in made:
        template = templates().get_template("standings.html")
        made["table"] = template.render(board=board, roles=standings_by_role(board))
    table = str(made["table"])
    if user.entrant:
        own = f'<tr data-bot="{escape(user.entrant.bot)}"'
        table = table.replace(own, f'{own} class="own"')
    return page(request, "leaderboard.html", table=Markup(table))


@router.get("/leaderboard.csv")
async def leaderboard_csv(site: TheSite, user: Anyone) -> Response:
    return csv_file(site.board().csv, f"{site.t.name}.csv")


@router.get("/rules")
def rules(request: Request, site: TheSite, user: Anyone) -> Response:
    spec = spec_of(site.t.game)
    return page(
        request,
        "rules.html",
        about=_description(site.t.game),
        file=spec.source,
        text=clip(spec.text or "", _MOST_CHARACTERS),
        role=site.terms.place_of().role,
        uploads=uploads,
        challenges=challenges,
        enough_games=ENOUGH_GAMES,
    )


def _description(game: Game) -> list[str]:
    """In paragraphs: the docstrings of a Python game's file and class."""
    kind = type(game)
    if spec_of(game).text is not None and not game._is_a_python_file:
        return []
    texts = getattr(sys.modules.get(kind.__module__), "__doc__", ""), vars(kind).get("__doc__")
    whole = "\n\n".join(inspect.cleandoc(text) for text in texts if isinstance(text, str))
    return [paragraph for paragraph in whole.split("\n\n") if paragraph]


@router.get("/kit.zip")
def kit(request: Request, site: TheSite, user: Anyone) -> Response:
    given = tuple(baselines_given_out(site.terms))
    data = _kit(site.terms, given, address_of(request), site.terms.deadlines)
    headers = as_a_download(f"{site.t.name}-kit.zip")
    return Response(data, media_type="application/zip", headers=headers)


@lru_cache(maxsize=1)
def _kit(terms: Terms, given: tuple[Entry, ...], address: str, deadlines: Deadlines) -> bytes:
    """It is made again when any of these changes."""
    return kit_bytes(terms, given, address)


@router.get("/static/{name}")
async def static(name: str) -> Response:
    if name not in _STATIC:
        raise NotFound("There is no such file.")
    headers = {"Cache-Control": "max-age=600"}
    return Response(_content_of(name), media_type=_STATIC[name][0], headers=headers)


@cache
def _content_of(name: str) -> str:
    start = '"use strict";\n' * name.endswith(".js")
    return start + "\n".join(path.read_text("utf-8") for path in _STATIC[name][1])
