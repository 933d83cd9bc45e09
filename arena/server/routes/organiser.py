"""The organiser's page, and what they can do from it."""

import tempfile
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from typing import TextIO, cast

from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool

from arena.analysis.columns import LEADERBOARD
from arena.analysis.csv_files import export_games, rows_text
from arena.contest.enrolling import enrol
from arena.contest.live import accounts
from arena.contest.live.processes import Helper, grader
from arena.contest.live.refusals import NotFound
from arena.contest.live.uploads import state_of
from arena.contest.record import Entrant
from arena.contest.roster import read_roster
from arena.contest.sheets import MOST_BYTES, read_sheet
from arena.dates import moment_text, to_moment
from arena.errors import ArenaError
from arena.plugins.finding import folded
from arena.server.access import TheOrganiser
from arena.server.bodies import SmallForm, read_form
from arena.server.pages import address_of, as_a_download, csv_file, page, see
from arena.server.site import Site, TheSite

router = APIRouter(prefix="/organiser")
_GRADES = ("grades.csv", "similar.csv")


@router.get("")
def desk(request: Request, site: TheSite, user: TheOrganiser) -> Response:
    with site.record() as record:
        entrants, uploads, facts = record.entrants(), record.uploads(), record.facts()
        linked = accounts.with_tokens(record)
    lasts = {
        e.number: (own[-1], state_of(own[-1], e)) for e in entrants if (own := uploads[e.number])
    }
    sheet, notices = site.grades_folder / _GRADES[0], site.grades_folder / "notices.txt"
    deadline, grading = site.terms.deadlines.general, site.grader
    return page(
        request,
        "organiser.html",
        entrants=entrants,
        lasts=lasts,
        rows={row["bot"]: row for row in site.board().rows},
        linked=linked,
        is_paused=facts.get("paused") == "yes",
        code=site.join_code,
        deadline_text=moment_text(deadline) if deadline else "",
        is_grading=bool(grading and grading.is_running),
        grading_error=grading.error() if grading and not grading.is_running else "",
        graded=sheet.stat().st_mtime if sheet.exists() else None,
        grade_notices=notices.read_text("utf-8").splitlines() if notices.exists() else [],
    )


@router.post("/roster")
async def load_roster(request: Request, site: TheSite, user: TheOrganiser) -> Response:
    name, data = (await read_form(request, most_mb=MOST_BYTES >> 20)).file()

    def load() -> Response:
        deadline = site.terms.deadlines.general
        students = read_roster(read_sheet(data, name), deadline.tzinfo if deadline else None)
        with site.record() as record, record.changing():
            own = {folded(entry.name) for entry in site.t.bots} - {*map(folded, record.bot_names())}
            if taken := next((s for s in students if folded(s.alias) in own), None):
                raise ArenaError(
                    f'{taken.where}: "{taken.alias}" is one of your own bots. Choose another alias.'
                )
            before = {entrant.number: entrant.bot for entrant, _ in record.playing()}
            notices = enrol(record, site.t, students, is_a_roster=True)
            renamed = [e for e, _ in record.playing() if before.get(e.number, e.bot) != e.bot]
            if renamed and site.board().phase in ("playing_final", "final"):
                raise ArenaError(
                    f'The new alias "{renamed[0].bot}" would have the final played again, on other '
                    "deals. Keep the aliases as they are."
                )
            links = accounts.issue_missing_tokens(record)
        return _links_page(request, links, notices)

    return await run_in_threadpool(load)


@router.post("/links")
def make_links(request: Request, site: TheSite, user: TheOrganiser, form: SmallForm) -> Response:
    """For those who have none."""
    with site.record() as record, record.changing():
        links = accounts.issue_missing_tokens(record)
    return _links_page(request, links)


@router.post("/entrants/{number:int}/link")
def reissue(
    request: Request, number: int, site: TheSite, user: TheOrganiser, form: SmallForm
) -> Response:
    with site.record() as record, record.changing():
        link = accounts.entrant_numbered(record, number), accounts.issue_token(record, number)
    return _links_page(request, [link], ["Their old link and token no longer work."])


def _links_page(
    request: Request, tokens: Sequence[tuple[Entrant, str]], notices: Sequence[str] = ()
) -> Response:
    address = address_of(request)
    rows = [(e.id, e.name, e.email, e.bot, f"{address}/enter/{token}") for e, token in tokens]
    sheet = b64encode(rows_text(("id", "name", "email", "bot", "link"), rows).encode()).decode()
    return page(request, "links.html", rows=rows, sheet=sheet, notices=notices)


@router.post("/entrants/{number:int}/disable")
def disable(number: int, site: TheSite, user: TheOrganiser, form: SmallForm) -> Response:
    with site.record() as record, record.changing():
        entrant = accounts.entrant_numbered(record, number)
        record.save_entrant(replace(entrant, is_disabled=form["disabled"] != "no"))
    return see("/organiser#entrants")


@router.post("/pause")
def pause(site: TheSite, user: TheOrganiser, form: SmallForm) -> Response:
    with site.record() as record, record.changing():
        record.set_facts(paused="no" if form["paused"] == "no" else "yes")
    return see("/organiser")


@router.post("/deadline")
def move_deadline(site: TheSite, user: TheOrganiser, form: SmallForm) -> Response:
    before = site.terms.deadlines
    zone = before.general.tzinfo if before.general else None
    moment = to_moment(form["deadline"], zone) if form["deadline"].strip() else None
    with site.record() as record, record.changing():
        before.move(record, moment)
    site.terms.deadlines = replace(before, general=moment)
    return see("/organiser")


@router.post("/grade")
async def grade(site: TheSite, user: TheOrganiser, form: SmallForm) -> Response:
    if not (site.grader and site.grader.is_running):
        if site.grader:
            site.grader.stop()
        site.grader = Helper(grader, site.served)
    return see("/organiser#grades")


@router.get("/files/{name}")
def download(name: str, site: TheSite, user: TheOrganiser) -> Response:
    if name in _GRADES and (site.grades_folder / name).exists():
        return csv_file((site.grades_folder / name).read_bytes(), name)
    if name == "games.csv":
        return _games(site)
    if name != "results.csv":
        raise NotFound("There is no such file yet.")
    with site.record() as record:
        authors = {entrant.bot: entrant for entrant in record.entrants()}
    rows = []
    for row in site.board().rows:
        author = authors.pop(row["bot"], None)
        rows.append([author.id if author else "", author.name if author else "", *row.values()])
    rows += [
        [author.id, author.name, "", bot, *[""] * (len(LEADERBOARD) - 2)]
        for bot, author in authors.items()
    ]
    return csv_file(rows_text(["id", "name", *LEADERBOARD], rows), name)


def _games(site: Site) -> Response:
    """By way of a file, since there may be millions."""
    spool = tempfile.NamedTemporaryFile("w", encoding="utf-8", newline="")  # noqa: SIM115
    with site.store() as store:
        export_games(store.run(site.board().run), cast(TextIO, spool))
    spool.flush()
    headers = as_a_download("games.csv")
    return FileResponse(
        spool.name, headers=headers, media_type="text/csv", background=BackgroundTask(spool.close)
    )
