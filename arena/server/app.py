"""The site: its routes, its answers to refusals, and the headers that every answer has."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from arena.contest.live.refusals import TooMany
from arena.errors import ArenaError
from arena.server.access import NotSignedIn
from arena.server.pages import page, status_of
from arena.server.routes import bots, entrant, joining, organiser, programs, visitor
from arena.server.site import Site

_TITLES = {400: "That did not work", 401: "Please sign in", 403: "Not allowed", 413: "Too large"}
_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        b"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]


def make_app(
    site: Site, lifespan: Callable[[FastAPI], AbstractAsyncContextManager[None]]
) -> FastAPI:
    app = FastAPI(openapi_url=None, lifespan=lifespan, redirect_slashes=False)
    app.state.site = site
    for module in (visitor, programs, bots, joining, entrant, organiser):
        app.router.routes += module.router.routes
    for kind in (ArenaError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _refusal)
    app.add_middleware(_WithHeaders)
    return app


async def _refusal(request: Request, error: Exception) -> Response:
    status, message = 404, "There is nothing at this address."
    if isinstance(error, ArenaError):
        status, message = status_of(error), str(error)
    elif isinstance(error, HTTPException) and error.status_code != 404:
        status, message = error.status_code, error.detail
    if request.scope["path"].startswith("/api/"):
        response: Response = JSONResponse(
            {"error": message.encode(errors="replace").decode()}, status
        )
    else:
        title = _TITLES.get(status) or HTTPStatus(status).phrase
        response = page(request, "refusal.html", status, title=title, message=message, code=status)
    if isinstance(error, TooMany):
        response.headers["Retry-After"] = str(error.seconds)
    if isinstance(error, NotSignedIn):
        response.headers["WWW-Authenticate"] = "Bearer"
    return response


class _WithHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = [*message["headers"], *_HEADERS]
                if not any(name == b"cache-control" for name, _ in headers):
                    headers.append((b"cache-control", b"no-store"))
                message["headers"] = headers
            await send(message)

        await self._app(scope, receive, send_with_headers)
