"""`arena kit`: a small workspace for entrants, made from what they may know and nothing else."""

import io
import os
import shlex
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import Any

import yaml
from jinja2 import StrictUndefined, Template

from arena.contest.terms import Terms, read_terms
from arena.dates import moment_text
from arena.errors import ArenaError, suggestion
from arena.files import files_of, replacing
from arena.games import library
from arena.games.catalog import spec_of
from arena.games.conformance import require_playable
from arena.games.sides import role_names
from arena.plugins.finding import folded, game_folder, without_suffix
from arena.plugins.links import refuse_links
from arena.plugins.source import Entry
from arena.tournament.model import Tournament
from arena.version import __version__

OWN, STARTER = "my_bot", "starter"
_GIVEN_OUT = "given_out.txt"
"""In the contest's folder: the names of the baselines that a kit has held."""


def write_kit(file: str, workspace: Path, with_baselines: Sequence[str]) -> Path:
    terms = read_terms(file, workspace)
    given = [_baseline(terms.tournament, name) for name in with_baselines]
    path = workspace / f"{terms.tournament.name}-kit.zip"
    with replacing(path) as draft:
        draft.write_bytes(kit_bytes(terms, list({entry.name: entry for entry in given}.values())))
    if given:
        terms.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with open(terms.folder / _GIVEN_OUT, "a", encoding="utf-8") as names:
            names.writelines(f"{entry.name}\n" for entry in given)
    return path


def baselines_given_out(terms: Terms) -> list[Entry]:
    path = terms.folder / _GIVEN_OUT
    names = path.read_text("utf-8").split() if path.exists() else []
    return [entry for entry in terms.tournament.baselines if entry.name in names]


def _baseline(t: Tournament, name: str) -> Entry:
    for entry in t.baselines:
        if folded(entry.name) == folded(without_suffix(name.strip())):
            return entry
    names = [entry.name for entry in t.baselines]
    hint = suggestion(name, names) if names else f"Add: baselines: [{name}]"
    raise ArenaError(f'"{name}" is not a baseline of {t.file}. {hint}')


def kit_bytes(terms: Terms, given: Sequence[Entry], server: str = "") -> bytes:
    """`server` is the address of the site that takes the bots, if there is one."""
    require_playable(terms.tournament.game, terms.tournament.seats)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as kit:
        for name, data in _files(terms, given, server):
            info = zipfile.ZipInfo(name)
            # A folder's files keep no modes, and any of them may be a bot's program.
            info.external_attr = (0o100755 if name.count("/") > 2 else 0o100644) << 16
            kit.writestr(info, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _files(terms: Terms, given: Sequence[Entry], server: str) -> Iterator[tuple[str, bytes | str]]:
    t, spec = terms.tournament, spec_of(terms.tournament.game)
    bots = f"bots/{game_folder(t.game.name)}"
    own, rivals = _practice_bots(terms, given)
    yield "README.md", _instructions(terms, f"{bots}/{OWN}.py", own, rivals, given, server)
    yield f"tournaments/{t.name}.yaml", _tournament_text(t, [own, *rivals, *given])
    for entry in (own, *rivals):
        yield f"{bots}/{entry.name}.py", terms.starter_for(entry)
    for entry in given:
        refuse_links(Path(entry.source.path), entry.source.shown)
        yield from _copied(entry.source.path, f"{bots}/{entry.name}")
    if spec.text is not None:
        yield f"tournaments/games/{spec.source}", spec.text
    if t.openings and t.openings.file:
        yield f"tournaments/{Path(t.openings.file).name}", t.openings.text or ""
    if copy := library.copy_of(spec.library):
        yield from _copied(copy, library.NAME)


def _copied(path: str, name: str) -> Iterator[tuple[str, bytes]]:
    for inner, file in files_of(path):
        if os.path.isfile(file):
            yield f"{name}/{inner}" if inner else f"{name}.py", Path(file).read_bytes()


def _practice_bots(terms: Terms, given: Sequence[Entry]) -> tuple[Entry, list[Entry]]:
    """The entrant's own, and starters enough that two bots can be compared against the rest."""
    t = terms.tournament
    taken = {folded(entry.name) for entry in given}
    if OWN in taken:
        raise ArenaError(f'a kit has a "{OWN}" of its own. Give that baseline another name.')
    numbered = (f"{STARTER}_{n}" if n > 1 else STARTER for n in count(1))
    names = (name for name in numbered if name not in taken)
    own = terms.place_of(OWN)
    if not terms.has_roles:
        return own, [replace(own, name=next(names)) for _ in range(max(t.sides - 1, 2))]
    roles = sorted({entry.sides: entry for entry in terms.places}.values(), key=lambda e: e.sides)
    own = own if own.role else replace(own, role=roles[0].role, sides=roles[0].sides)
    roles.sort(key=lambda role: role.sides != own.sides)
    rivals = [
        replace(own, name=next(names), role=role.role, sides=role.sides)
        for role in roles
        for _ in range(len(role.sides) + (role.sides == own.sides and len(role.sides) > 1))
    ]
    return own, rivals


def _tournament_text(t: Tournament, bots: Sequence[Entry]) -> str:
    spec = spec_of(t.game)
    name = spec.source if spec.text is None else f"games/{spec.source}"
    keys: dict[str, Any] = {"game": {"name": name, **dict(spec.options)} if spec.options else name}
    keys["seats"] = t.seats
    keys["bots"] = [
        {"name": e.name, "params": dict(e.params)} if e.params else e.name for e in bots
    ]
    if any(entry.role for entry in bots):
        roles = {e.role: [other.name for other in bots if other.role == e.role] for e in bots}
        # Seats that were given the same bots by number are one role.
        keys["roles"] = {
            key: list(names)
            for role, names in roles.items()
            for key in ([role] if role in role_names(t.game, t.seats) else role.split("+"))
        }
    keys["games"] = 10 * t.sides
    if t.openings:
        keys["openings"] = Path(t.openings.file).name if t.openings.file else t.openings.turns
    keys |= {key: value for key in ("games_at_once", "rank_by") if (value := getattr(t, key))}
    keys["limits"] = asdict(t.limits)
    return yaml.safe_dump(keys, sort_keys=False, allow_unicode=True, default_flow_style=None)


def _instructions(
    terms: Terms,
    own_file: str,
    own: Entry,
    rivals: Sequence[Entry],
    given: Sequence[Entry],
    server: str,
) -> str:
    t, deadline = terms.tournament, terms.deadlines.general
    text = Path(__file__).with_name("kit_instructions.md").read_text("utf-8")
    template = Template(
        text, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    page: str = template.render(
        t=t,
        spec=spec_of(t.game),
        version=__version__,
        name=shlex.quote(t.name),
        file=shlex.quote(f"tournaments/{t.name}.yaml"),
        own_file=own_file,
        own=own,
        starter=rivals[0].name,
        given=given,
        deadline=deadline and moment_text(deadline),
        server=server,
    )
    return page
