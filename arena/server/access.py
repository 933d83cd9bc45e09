"""Who is asking, and whether they may. Every route takes one of the kinds of user at the end."""

import hashlib
import hmac
from dataclasses import dataclass
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, Request, Response
from starlette.concurrency import run_in_threadpool

from arena.contest.live.accounts import ORGANISER, holder_of
from arena.contest.live.refusals import NotAllowed
from arena.contest.record import Entrant
from arena.errors import ArenaError
from arena.server.site import Site, TheSite

_COOKIE_SECONDS = 180 * 24 * 3600


class NotSignedIn(ArenaError):
    pass


@dataclass(frozen=True)
class User:
    token: str = ""
    entrant: Entrant | None = None
    is_organiser: bool = False
    by_cookie: bool = False

    @property
    def form_key(self) -> str:
        """In each of their forms, where another site cannot read it."""
        return hmac.new(self.token.encode(), b"form", "sha256").hexdigest()[:32]

    def may_see(self, bot: str) -> bool:
        """Its code, its log and the details of its faults."""
        return self.is_organiser or bool(self.entrant and self.entrant.bot == bot)

    def require_sight_of(self, bot: str) -> None:
        if not self.may_see(bot):
            raise NotAllowed("Only that bot's author and the organiser may see this.")


def user_with(site: Site, token: str, by_cookie: bool) -> User:
    with site.record() as record:
        if (number := holder_of(record, token)) == ORGANISER:
            return User(token, None, True, by_cookie)
        entrant = record.entrant(number) if number else None
    return User(token, entrant, False, by_cookie) if entrant else User()


def _cookie_name(site: Site) -> str:
    """Browsers share cookies between the ports of a host, which may serve other contests."""
    return f"arena_{hashlib.sha256(site.t.name.encode()).hexdigest()[:8]}"


def sign_in(request: Request, response: Response, site: Site, token: str) -> Response:
    """With no token, it signs out."""
    response.set_cookie(
        _cookie_name(site),
        token,
        max_age=_COOKIE_SECONDS if token else 0,
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="lax",
    )
    return response


def _is_from_another_site(request: Request) -> bool:
    if origin_kind := request.headers.get("sec-fetch-site"):
        return origin_kind not in ("same-origin", "none")
    origin = request.headers.get("origin")
    try:
        return origin is not None and urlsplit(origin).netloc != request.headers.get("host")
    except ValueError:
        return True


async def _anyone(request: Request, site: TheSite) -> User:
    if request.method == "POST" and _is_from_another_site(request):
        raise NotAllowed("This request came from another site.")
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    # A proxy may have a password of its own, and the routes for programs never take a cookie.
    if by_cookie := scheme.lower() != "bearer":
        is_for_programs = request.scope["path"].startswith("/api/")
        token = "" if is_for_programs else request.cookies.get(_cookie_name(site), "")
    user = await run_in_threadpool(user_with, site, token.strip(), by_cookie) if token else User()
    request.state.user = user
    return user


Anyone = Annotated[User, Depends(_anyone)]


async def _signed_in(user: Anyone) -> User:
    if not user.token:
        raise NotSignedIn(
            "This needs your personal link or token. If yours fails, ask the organiser."
        )
    return user


SignedIn = Annotated[User, Depends(_signed_in)]


async def _entrant(user: SignedIn) -> Entrant:
    if not user.entrant:
        raise NotAllowed("This is for entrants, and you are signed in as the organiser.")
    return user.entrant


async def _organiser(user: SignedIn) -> User:
    if not user.is_organiser:
        raise NotAllowed("This is for the organiser.")
    return user


AnEntrant = Annotated[Entrant, Depends(_entrant)]
TheOrganiser = Annotated[User, Depends(_organiser)]
