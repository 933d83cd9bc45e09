"""A date and time, as people and spreadsheets write one."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from arena.errors import ArenaError
from arena.text import clip

_FORM = "Write it as 2027-03-01 17:00, with a zone such as +01:00 or Europe/Paris if need be."


def to_moment(text: str, usual_zone: tzinfo | None = None) -> datetime:
    """With no time it is the end of that day, and with no zone at all it is local."""
    from dateutil.parser import parse

    shown, text = clip(text.strip(), 60), " ".join(text.split())[:100]
    if named := re.fullmatch(r"(.*\d.*?)[ \[(]+([A-Za-z_]+/[A-Za-z][\w/+-]*)[\])]?", text):
        text, usual_zone = named[1], _zone_named(named[2], shown)
    # The library would read UTC+2 as POSIX does, two hours behind.
    text = re.sub(r"(?i)(UTC|GMT) ?(?=[+-])", "", text)

    def zone(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is None and name:
            raise ArenaError(f'in "{shown}", the zone {name} could mean several things. {_FORM}')
        return None if offset is None else timezone(timedelta(seconds=offset))

    def read(default: datetime, dayfirst: bool = False) -> datetime:
        return parse(text, default=default, dayfirst=dayfirst, tzinfos=zone)

    try:
        # What the text leaves open comes out differently under different assumptions.
        moment, other = read(datetime(2000, 1, 1)), read(datetime(2004, 3, 3, 23))
        swapped = read(datetime(2000, 1, 1), dayfirst=not re.match(r"\d{4}", text))
        is_clear = moment.date() == other.date() == swapped.date()
        if moment.hour != other.hour:
            moment = moment.replace(hour=23, minute=59, second=59)
        if not moment.tzinfo:
            moment = moment.replace(tzinfo=usual_zone) if usual_zone else moment.astimezone()
        moment.astimezone(UTC)
    except (ValueError, ArithmeticError):
        raise ArenaError(f'"{shown}" is not a date and time. {_FORM}') from None
    if not is_clear:
        raise ArenaError(f'"{shown}" could mean several dates. {_FORM}')
    return moment


def _zone_named(name: str, shown: str) -> tzinfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ArenaError(f'"{shown}" has an unknown zone. {_FORM}') from None


def moment_text(moment: datetime) -> str:
    """For people, in a form that `to_moment` reads."""
    return moment.isoformat(" ", "seconds" if moment.second else "minutes")
