"""Who someone is. A token is random, and only its hash is kept."""

import hashlib
import secrets
from collections.abc import Sequence
from dataclasses import replace

from arena.contest.live.refusals import NameTaken, NotAllowed, NotFound
from arena.contest.record import Entrant, Record
from arena.contest.terms import Terms
from arena.errors import ArenaError
from arena.plugins.finding import MAX_NAME, BotFinder, folded, legal_name
from arena.tournament.entrants import MAX_BOTS

ORGANISER = 0
"""In place of an entrant's number."""
_CODE_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"


def _hashed(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def issue_token(record: Record, number: int) -> str:
    """It replaces the one that they had. Call it inside a transaction."""
    token = secrets.token_urlsafe(24)
    record.db.execute("REPLACE INTO tokens VALUES (?, ?)", (number, _hashed(token)))
    return token


def holder_of(record: Record, token: str) -> int | None:
    query = "SELECT entrant FROM tokens WHERE hash = ?"
    return next((row[0] for row in record.db.execute(query, (_hashed(token),)).fetchall()), None)


def with_tokens(record: Record) -> set[int]:
    return {number for (number,) in record.db.execute("SELECT entrant FROM tokens")}


def issue_missing_tokens(record: Record) -> list[tuple[Entrant, str]]:
    have = with_tokens(record)
    return [(e, issue_token(record, e.number)) for e in record.entrants() if e.number not in have]


def join_code(record: Record, given: str | None) -> str:
    """One that was drawn is kept, so that it stays the same after a restart."""
    if given is not None:
        if not given.strip():
            raise ArenaError(
                "--join-code is empty. Give a code, or leave it out to have one drawn."
            )
        return given.strip()
    if "join_code" not in record.facts():
        groups = ("".join(secrets.choice(_CODE_LETTERS) for _ in range(4)) for _ in range(3))
        record.set_facts(join_code="-".join(groups))
    return record.facts()["join_code"]


def is_the_code(typed: str, code: str) -> bool:
    return secrets.compare_digest(*(_hashed(folded(text.strip())) for text in (typed, code)))


def join(record: Record, terms: Terms, name: str) -> tuple[Entrant, str]:
    """The name is tidied into a bot's. Returns the new entrant, and their token."""
    if not any(map(str.isalnum, name)) or len(name) > MAX_NAME:
        raise ArenaError(f"A name needs a letter or a digit, and has up to {MAX_NAME} characters.")
    bot, t = legal_name(name), terms.tournament
    with record.changing():
        if len(names := record.bot_names()) >= MAX_BOTS:
            raise NotAllowed(f"The contest is full: it has {MAX_BOTS:,} entrants.")
        taken = {folded(each) for each in (*names, *(entry.name for entry in t.bots))}
        if folded(bot) in taken or BotFinder(t.game.name, t.workspace).paths(bot):
            raise NameTaken(f'The name "{bot}" is in use. Choose another.')
        entrant = Entrant(0, bot, bot, bot, on_roster=False, has_joined=True)
        entrant = replace(entrant, number=record.save_entrant(entrant))
        return entrant, issue_token(record, entrant.number)


def entrant_numbered(record: Record, number: int) -> Entrant:
    if not (entrant := record.entrant(number) if number < 2**63 else None):
        raise NotFound("There is no such entrant.")
    return entrant


def entrant_named(entrants: Sequence[Entrant], bot: str) -> Entrant | None:
    return next((entrant for entrant in entrants if entrant.bot == bot), None)
