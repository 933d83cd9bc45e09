"""The key `game`: a game alone, or its name with options."""

from collections.abc import Mapping
from pathlib import Path

from arena.documents import Node, keyword, typed_values
from arena.errors import ArenaError
from arena.games.catalog import FILE_SUFFIXES
from arena.games.interface import Game
from arena.tournament.given import game_of


def read_game(node: Node, base: Path, workspace: Path, more: Mapping[str, Node]) -> Game:
    """A game file's path starts at `base`. `more` has options that replace the key's own."""
    named = node
    options = {k.text("an option"): v for k, v in node.pairs("game")} if node.is_mapping else {}
    if node.is_mapping:
        spelt = next((key for key in options if keyword(key) == "name"), None)
        if spelt is None:
            node.fail("a game with options needs a name, as in {name: war, max_rounds: 5000}.")
        named = options.pop(spelt)
    options = {key: value for key, value in options.items() if key not in more} | dict(more)
    name = named.text("game")
    if name.lower().endswith(FILE_SUFFIXES):
        name = str(base / name.replace("\\", "/"))
    values = typed_values(options)
    try:
        return game_of(name if named.given is None else named.given, values, workspace)
    except ArenaError as error:
        mentioned = (value for key, value in options.items() if key in str(error).split(". ")[0])
        next(mentioned, named).fail(str(error))
