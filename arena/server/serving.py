"""`arena serve`: refuse what is unsafe, start the engine and the checker, and run the site."""

import asyncio
import gc
import signal
import socket
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager, closing
from typing import NamedTuple

import uvicorn
from fastapi import FastAPI

from arena.contest.live.accounts import ORGANISER, issue_token, join_code
from arena.contest.live.processes import Helper, Served, checker, engine
from arena.contest.record import Record
from arena.contest.terms import Terms, read_terms
from arena.errors import ArenaError
from arena.files import folder_for_bots
from arena.games.conformance import require_playable
from arena.locks import locked
from arena.players.cache import PlayerCache
from arena.server.app import make_app
from arena.server.site import Site
from arena.workers.checking import require_sandbox

_SECONDS_BETWEEN_LOOKS = 2
_SECONDS_TO_FINISH_REQUESTS = 3


class Started(NamedTuple):
    name: str
    address: str
    organisers_link: str
    join_code: str
    notices: list[str]


def serve(
    served: Served,
    host: str,
    port: int,
    code: str | None,
    on_start: Callable[[Started], None],
    warn: Callable[[str], None],
) -> None:
    """Until it is interrupted or told to end."""
    terms = read_terms(served.file, served.workspace)
    _require_fit(terms)
    busy = f"{terms.folder} is in use by another server, or by an import. Stop that first."
    # Uvicorn passes the signal on once it has stopped, and the helpers must still be stopped then.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    with ExitStack() as stack:
        record = stack.enter_context(Record(terms.folder))
        stack.enter_context(locked(terms.folder, busy, patience=3))
        listener = stack.enter_context(_listener(host, port))
        with record.changing():
            site = Site(served, terms, join_code(record, code))
        helpers = [Helper(task, served) for task in (engine, checker)]
        stack.callback(_stop, helpers, site)
        for helper in helpers:
            helper.wait_until_ready()
        with record.changing():
            token = issue_token(record, ORGANISER)
        address = _address(host, listener.getsockname()[1])

        @asynccontextmanager
        async def lifespan(app: FastAPI) -> AsyncIterator[None]:
            keeper = asyncio.create_task(_keep_running(helpers, served, warn))
            link = f"{address}/enter/{token}"
            on_start(Started(site.t.name, address, link, site.join_code, _notices(terms, host)))
            yield
            keeper.cancel()

        # The command line collects garbage seldom, but here each page that is drawn leaves some.
        gc.freeze()
        gc.set_threshold(700)
        # Its log of requests would hold the personal links.
        config = uvicorn.Config(
            make_app(site, lifespan),
            access_log=False,
            log_level="error",
            server_header=False,
            ws="none",
            timeout_graceful_shutdown=_SECONDS_TO_FINISH_REQUESTS,
        )
        uvicorn.Server(config).run([listener])


def _stop(helpers: list[Helper], site: Site) -> None:
    for helper in filter(None, (*helpers, site.grader)):
        helper.stop()


def _require_fit(terms: Terms) -> None:
    t = terms.tournament
    if terms.says_trusted:
        raise ArenaError(
            f'{t.file} says "trusted: true", but served bots are always in the sandbox. Remove '
            "that line."
        )
    if terms.has_roles and not terms.place_of().role and len(terms.places) == len(t.bots):
        raise ArenaError(f'{t.file} has no role for entrants. Under "roles", give one role "all".')
    require_playable(t.game, t.seats)
    with folder_for_bots() as folder, closing(PlayerCache(folder, t.workspace)) as players:
        require_sandbox(t.game, players)


def _listener(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        cause = str(error.strerror).partition(" (while")[0]
        raise ArenaError(
            f"cannot listen on {host}:{port}: {cause}. See --host and --port."
        ) from None
    # Its connections inherit this. Without it, each answer would wait 40 ms for the last's receipt.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address(host: str, port: int) -> str:
    host = socket.gethostname() if host in ("0.0.0.0", "::", "") else host
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _notices(terms: Terms, host: str) -> list[str]:
    t, notices = terms.tournament, []
    if t.seed is not None:
        notices.append(
            f'{t.file} has a "seed". Whoever knows or guesses it can work out the deals.'
        )
    if host not in ("127.0.0.1", "localhost", "::1"):
        notices.append(
            "This is plain HTTP, so others on the network can read tokens. Use a proxy with HTTPS."
        )
    return notices


async def _keep_running(helpers: list[Helper], served: Served, warn: Callable[[str], None]) -> None:
    told = ""
    while True:
        await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)
        for at, helper in enumerate(helpers):
            if not helper.is_running:
                news = f"The {helper.task.__name__} stopped, and is started again: {helper.error()}"
                if news != told:
                    warn(told := news)
                helper.stop()
                helpers[at] = Helper(helper.task, served)
