"""An entrant's own page, and what they can do from it."""

from fastapi import APIRouter, Request, Response
from starlette.concurrency import run_in_threadpool

from arena.contest.live import challenges, uploads
from arena.contest.live.refusals import NotAllowed, NotFound
from arena.contest.record import Entrant, Upload
from arena.errors import ArenaError
from arena.server.access import AnEntrant
from arena.server.bodies import SmallForm, read_form
from arena.server.pages import address_of, page, see, status_of
from arena.server.site import Site, TheSite

router = APIRouter()
_MOST_CHALLENGES_SHOWN = 8


@router.get("/me")
def own_page(request: Request, site: TheSite, entrant: AnEntrant) -> Response:
    with site.record() as record, record.reading():
        entrant = record.entrant(entrant.number) or entrant
        own = record.uploads_of(entrant.number)
        asked = challenges.challenges_of(record, entrant.number)[:_MOST_CHALLENGES_SHOWN]
    role = site.terms.place_of(entrant.bot).role
    rows = [row for row in site.board().rows if not role or row["role"] != role]
    return page(
        request,
        "me.html",
        entrant=entrant,
        row=site.board().row_of(entrant.bot),
        versions=[(upload, uploads.state_of(upload, entrant)) for upload in reversed(own)],
        failing=uploads.failing_lines(site.terms, own[-1]) if own else [],
        closed=_why_closed(site, entrant),
        own_deadline=site.terms.deadlines.of_entrant(entrant),
        rivals=[row["bot"] for row in rows if row["bot"] != entrant.bot],
        challenges=asked,
        address=address_of(request),
        uploads=uploads,
    )


def _why_closed(site: Site, entrant: Entrant) -> str:
    try:
        uploads.require_open_to(entrant, site.terms)
    except NotAllowed as refusal:
        return str(refusal)
    return ""


async def take_upload(request: Request, site: Site, entrant: Entrant) -> Upload:
    """Whatever can be refused without the file is refused before that is read."""

    def require_room() -> None:
        with site.record() as record:
            uploads.require_room(record.uploads_of(entrant.number))

    def receive(name: str, data: bytes) -> Upload:
        with site.record() as record:
            return uploads.receive(record, site.terms, entrant, name, data)

    uploads.require_open_to(entrant, site.terms)
    await run_in_threadpool(require_room)
    return await run_in_threadpool(receive, *(await read_form(request, uploads.MOST_MB)).file())


@router.post("/me/upload")
async def upload(request: Request, site: TheSite, entrant: AnEntrant) -> Response:
    await take_upload(request, site, entrant)
    return see("/me")


@router.get("/me/edit")
def editor(request: Request, site: TheSite, entrant: AnEntrant, version: int = 0) -> Response:
    with site.record() as record:
        own = [upload for upload in record.uploads_of(entrant.number) if upload.digest]
        base = uploads.version_of(record, entrant, version) if version else own[-1] if own else None
    code = uploads.code_of(site.terms, base) if base else None
    if code is None:
        base, code = None, site.terms.starter_for(site.terms.place_of(entrant.bot))
    failing = uploads.failing_lines(site.terms, base) if base else []
    closed = _why_closed(site, entrant)
    return page(request, "edit.html", base=base, code=code, failing=failing, problem=closed)


@router.post("/me/edit")
async def edit(request: Request, site: TheSite, entrant: AnEntrant) -> Response:
    form = await read_form(request, most_mb=1)

    def receive() -> Response:
        with site.record() as record:
            base = uploads.version_of(record, entrant, n) if (n := form.number("base")) else None
            try:
                uploads.receive_edit(record, site.terms, entrant, form["code"], base)
            except ArenaError as error:  # their text must not be lost
                shown = {"base": base, "code": form["code"], "problem": str(error)}
                return page(request, "edit.html", status_of(error), failing=[], **shown)
        return see("/me")

    return await run_in_threadpool(receive)


@router.post("/me/go-back")
def go_back(site: TheSite, entrant: AnEntrant, form: SmallForm) -> Response:
    with site.record() as record:
        uploads.go_back(record, site.terms, entrant, form.number("version"))
    return see("/me")


@router.post("/me/challenge")
def challenge(site: TheSite, entrant: AnEntrant, form: SmallForm) -> Response:
    uploads.require_open_to(entrant, site.terms)
    if not entrant.playing:
        raise ArenaError("You need a version that is playing first.")
    if not site.board().row_of(form["rival"]):
        raise NotFound("No bot of that name is playing.")
    with site.record() as record:
        if record.facts().get("paused") == "yes":
            raise NotAllowed("The contest is paused.")
        return see(f"/challenges/{challenges.ask(record, entrant.number, form['rival'])}")
