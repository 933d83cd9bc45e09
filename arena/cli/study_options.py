"""The options with which `tune` and `compare` say what is played, and against whom."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli.options import chosen_game, chosen_openings
from arena.errors import ArenaError, suggestion
from arena.files import CURRENT_FOLDER

if TYPE_CHECKING:
    from arena.plugins.source import Entry
    from arena.tournament.model import Tournament

TournamentFile = Annotated[
    str | None,
    typer.Option(
        "--tournament", metavar="FILE", help="Take the game, settings and opponents from this file."
    ),
]
Against = Annotated[
    list[str] | None,
    typer.Option(metavar="BOT", help='An opponent\'s name or path, or "all". May be repeated.'),
]
Seats = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Seats at a table (default: 2).")
]
Objective = Annotated[
    str | None,
    typer.Option(metavar="rating|score|wins", help="What counts (default: the game's objective)."),
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Decides the deals.")]


def chosen_settings(
    game: str | None,
    file: str | None,
    settings: list[str] | None,
    against: list[str] | None,
    seats: int | None,
    objective: str | None,
    seed: int | None,
    openings: str | None,
) -> Tournament:
    """A tournament file's, or a tournament of the `--against` bots."""
    from arena.documents import keyword
    from arena.tournament.model import RANK_BY, Tournament
    from arena.tournament.reading import read_tournament

    if objective is not None and (objective := keyword(objective)) not in RANK_BY:
        raise ArenaError(f'--objective cannot be "{objective}". {suggestion(objective, RANK_BY)}')
    if file is not None:
        given = {"--game": game, "--set": settings, "--against": against, "--seats": seats}
        if extra := next((flag for flag, value in given.items() if value), None):
            raise ArenaError(f"--tournament leaves no use for {extra}. Give one or the other.")
        t = read_tournament(file, CURRENT_FOLDER)
    elif game is not None:
        rules = chosen_game(game, settings)
        seats = seats or rules._usual_seats
        t = Tournament(
            CURRENT_FOLDER,
            "study",
            rules,
            opponents(rules.name, against or []),
            seats=seats,
            games=200,
        )
    else:
        raise ArenaError("say what to play, with --game GAME or --tournament FILE.")
    if openings is not None:
        t = replace(t, openings=chosen_openings(openings, t.game, t.format.seat_counts(t.seats)))
    return replace(t, rank_by=objective or t.rank_by, seed=t.seed if seed is None else seed)


def opponents(game_name: str, words: list[str]) -> tuple[Entry, ...]:
    from arena.plugins.finding import BotFinder, folded

    finder = BotFinder(game_name, CURRENT_FOLDER)
    found: dict[str, Entry] = {}
    for word in words:
        parts = [word] if (finder.workspace / word).exists() else filter(str.strip, word.split(","))
        for part in map(str.strip, parts):
            names = finder.all() if folded(part) == "all" else None
            for entry in [finder.find_or_read(part)] if names is None else map(finder.find, names):
                if (other := found.setdefault(folded(entry.name), entry)) != entry:
                    raise ArenaError(
                        f"{other.source.shown} and {entry.source.shown} have the same name. "
                        "Rename one."
                    )
    return tuple(found[name] for name in sorted(found))


def chosen_bot(word: str, settings: Tournament) -> Entry:
    """A name that the tournament has comes with its params."""
    from arena.plugins.finding import BotFinder, folded

    entered = (e for e in settings.bots if settings.file and folded(e.name) == folded(word.strip()))
    return next(entered, None) or BotFinder(settings.game.name, settings.workspace).find_or_read(
        word
    )


def in_one_role(bots: Sequence[Entry], role: str | None, settings: Tournament) -> list[Entry]:
    """In the role given, or else in the one that the tournament has them in."""
    from arena.plugins.finding import folded
    from arena.tournament.roles import in_role

    names = {folded(entry.name) for entry in bots}
    held = sorted({entry.role for entry in settings.bots if folded(entry.name) in names} - {""})
    if role is None and len(held) != 1:
        if not (roles := sorted({entry.role for entry in settings.bots} - {""})):
            return list(bots)
        raise ArenaError(
            f"{settings.file} has the roles {' and '.join(roles)}, and a bot is measured in one. "
            "Say which with --role."
        )
    seats = settings.fewest_seats
    return [in_role(e, role or held[0], settings.game, seats, settings.bots) for e in bots]
