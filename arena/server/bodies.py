"""Reading what was posted: only after its sender has been admitted, and only up to a limit."""

import hmac
import json
from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import Depends, Request
from starlette.types import Message

from arena.contest.live.refusals import NotAllowed, TooLarge
from arena.errors import ArenaError
from arena.server.access import User

_SMALL_BYTES = 20_000
"""Also the room for a form's own framing, around a file."""


@dataclass
class Posted:
    fields: dict[str, str] = field(default_factory=dict)
    files: dict[str, tuple[str, bytes]] = field(default_factory=dict)

    def __getitem__(self, name: str) -> str:
        return self.fields.get(name, "")

    def number(self, name: str) -> int:
        return int(text) if (text := self[name]).isdecimal() and len(text) < 10 else 0

    def file(self) -> tuple[str, bytes]:
        """Its name, and its content."""
        if not any(found := self.files.get("file", ("", b""))):
            raise ArenaError('No file was sent. Choose one, or send it as the field "file".')
        return found


def _limited(request: Request, most_bytes: int, refusal: str) -> Request:
    length, taken = request.headers.get("content-length", ""), 0
    if length.isdecimal() and int(length) > most_bytes:
        raise TooLarge(refusal)

    async def receive() -> Message:
        nonlocal taken
        message = await request.receive()
        if (taken := taken + len(message.get("body", b""))) > most_bytes:
            raise TooLarge(refusal)
        return message

    return Request(request.scope, receive)


async def read_form(request: Request, most_mb: int = 0) -> Posted:
    most_bytes, posted = (most_mb << 20) + _SMALL_BYTES, Posted()
    refusal = f"The limit for an upload is {most_mb} MB." if most_mb else "That form is too long."
    limited = _limited(request, most_bytes, refusal)
    async with limited.form(max_files=1, max_fields=10, max_part_size=most_bytes) as form:
        for name, value in form.items():
            if isinstance(value, str):
                posted.fields[name] = value
            else:
                posted.files[name] = value.filename or "", await value.read()
    user: User = request.state.user
    if user.by_cookie and not hmac.compare_digest(posted["key"].encode(), user.form_key.encode()):
        raise NotAllowed("This form is out of date, or from another site. Load the page again.")
    return posted


async def _small_form(request: Request) -> Posted:
    return await read_form(request)


SmallForm = Annotated[Posted, Depends(_small_form)]
"""A route names it after its user."""


async def read_json(request: Request) -> dict[str, Any]:
    try:
        data = json.loads(await _limited(request, _SMALL_BYTES, "That is too long.").body())
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise ArenaError('The body must be JSON, as in {"name": "...", "code": "..."}.')
    return data
