"""Options that several commands share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.errors import ArenaError
from arena.files import CURRENT_FOLDER

if TYPE_CHECKING:
    from arena.games.interface import Game
    from arena.tournament.openings import Openings

GAME_HELP = "A built-in game, openspiel:NAME, or a game file's path."

GameName = Annotated[str, typer.Option("--game", metavar="GAME", help=GAME_HELP)]
OptionalGame = Annotated[str | None, typer.Option("--game", metavar="GAME", help=GAME_HELP)]
TournamentTerms = Annotated[
    str | None,
    typer.Option(
        "--tournament",
        metavar="FILE",
        help="In place of --game: take the game, seats and limits from this tournament.",
    ),
]
Params = Annotated[
    list[str] | None,
    typer.Option(
        "--param",
        metavar="KEY=VALUE",
        help="A param of the bot, or a YAML file of them. May be repeated.",
    ),
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="An option of the game. May be repeated."),
]
ContestFile = Annotated[str, typer.Argument(metavar="FILE", help="The contest's tournament file.")]
ResultsName = Annotated[
    str, typer.Argument(metavar="NAME", help="A tournament that has run, as named in leaderboard/.")
]
RunNumber = Annotated[
    int | None,
    typer.Option(
        "--run", min=1, metavar="N", help="Which run, as in arena history (default: the latest)."
    ),
]
OpeningsOption = Annotated[
    str | None,
    typer.Option(
        "--openings",
        metavar="N|FILE",
        help="Start each deal with N turns of random play, or with a line of this file.",
    ),
]
RoleOption = Annotated[
    str | None,
    typer.Option(
        "--role", metavar="ROLE", help="Keep the bot to one role: its name, or a seat's number."
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Workers = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Worker processes (default: one per core).")
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
]
Trusted = Annotated[
    bool, typer.Option("--trusted", help="Run bots with no sandbox or limits, which is faster.")
]


def key_values(settings: list[str] | None, flag: str = "--set") -> dict[str, Any]:
    from arena.documents import Node, parse, read_text, typed_values

    nodes: dict[str, Node] = {}
    for setting in settings or ():
        key, equals, value = setting.partition("=")
        if not equals and setting.lower().endswith((".yaml", ".yml")):
            pairs = parse(read_text(setting, 1_000_000), setting, 50_000).pairs("the file")
            nodes |= {name.text("a key"): node for name, node in pairs}
            continue
        if not equals or not value.strip():
            raise ArenaError(f'{flag} takes KEY=VALUE, not "{setting}".')
        nodes[key.strip()] = parse(value, f"{flag} {key}", 10_000)
    return typed_values(nodes)


def chosen_game(name: str, settings: list[str] | None) -> "Game":
    from arena.games.catalog import game_with_options

    return game_with_options(name, key_values(settings))


def chosen_openings(text: str, game: "Game", seat_counts: Sequence[int]) -> "Openings | None":
    from arena.tournament.openings import read_openings

    return read_openings(text, CURRENT_FOLDER, game, seat_counts)
