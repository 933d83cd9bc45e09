"""`arena submit --server`: handing in a bot from a terminal."""

import io
import time
import zipfile
from pathlib import Path
from typing import Any

import httpx

from arena.errors import ArenaError
from arena.files import files_of
from arena.plugins.links import refuse_links
from arena.text import clip

_POLL_SECONDS, _PATIENCE_SECONDS = 0.3, 600
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def address_of(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text.strip())
    except httpx.InvalidURL:
        url = httpx.URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise ArenaError('--server takes the address of the contest\'s site, as in "https://...".')
    return url.copy_with(path="/", query=None, fragment=None)


def is_in_the_clear(address: httpx.URL) -> bool:
    return address.scheme == "http" and address.host not in _LOOPBACK


def packed(path: Path) -> tuple[str, bytes]:
    """A folder goes as a zip."""
    if not path.exists():
        raise ArenaError(f"{path}: no such file or folder.")
    if not path.is_dir():
        return path.name, path.read_bytes()
    refuse_links(path.resolve(), str(path))
    with zipfile.ZipFile(
        buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, strict_timestamps=False
    ) as archive:
        for name, file in files_of(str(path)):
            archive.write(file, name)
    return "bot.zip", buffer.getvalue()


def submit(address: httpx.URL, token: str, file: tuple[str, bytes]) -> dict[str, Any]:
    """Returns the new version as /api/me gives it, once it is checked or the wait is too long.

    `token` may be a whole personal link.
    """
    token = token.strip().rpartition("/")[2]
    if not (token and token.isascii() and token.isprintable()):
        raise ArenaError(
            "no token was given. Put it in ARENA_TOKEN: your page on the contest's site shows it."
        )
    with httpx.Client(
        base_url=address,
        headers={"Authorization": f"Bearer {token}"},
        timeout=60,
        trust_env=address.host not in _LOOPBACK,
    ) as client:
        number = _answer(client, "POST", "/api/submissions", files={"file": file})["version"]
        until = time.monotonic() + _PATIENCE_SECONDS
        while True:
            try:
                version: dict[str, Any] = _answer(client, "GET", "/api/me")["versions"][number - 1]
            except ArenaError as error:
                raise ArenaError(f"Version {number} was stored, but then: {error}") from None
            if version["state"] != "checking" or time.monotonic() > until:
                return version
            time.sleep(_POLL_SECONDS)


def _answer(client: httpx.Client, method: str, path: str, **options: Any) -> Any:
    try:
        response = client.request(method, path, **options)
        data = response.json()
        if response.is_success:
            return data
        raise ArenaError(clip(str(data["error"]), 500))
    except httpx.HTTPError as error:
        raise ArenaError(f"no answer from {client.base_url}: {error}") from None
    except (ValueError, KeyError, TypeError):
        raise ArenaError(
            f"{client.base_url} answered {response.status_code} {response.reason_phrase}, and not "
            "as a contest's site does. Check the address, and whether it starts with https."
        ) from None
