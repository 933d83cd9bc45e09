"""From a game's name or path to a `Game`, the same in every process."""

import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import MappingProxyType
from typing import Any

from arena.errors import ArenaError, suggestion
from arena.files import CURRENT_FOLDER
from arena.games import field_packing  # noqa: F401  (it registers itself)
from arena.games.interface import Game
from arena.games.library import read_library
from arena.values import TypedValues, as_spelt, defaults, settle_options, text_keys

BUILT_IN = {
    "war": "War",
    "durak": "Durak",
    "nim_rand": "NimRand",
    "pig": "Pig",
    "micro_poker": "MicroPoker",
    "connect_four": "ConnectFour",
    "othello": "Othello",
    "tron": "Tron",
}
FILE_SUFFIXES = (".yaml", ".yml", ".efg", ".nfg", ".py")
OPENSPIEL = "openspiel:"
MAX_FILE_BYTES = 20_000_000


@dataclass(frozen=True)
class GameSpec:
    """All that another process, or a later run, needs to build the same game."""

    source: str
    """A built-in name, `openspiel:NAME`, or a game file's own name, such as `kuhn.yaml`."""
    options: tuple[tuple[str, Any], ...] = ()
    text: str | None = None
    """A game file's content, so that the file need not be there, or the same, later."""
    library: str | None = None
    """The digest of the workspace's library."""

    @property
    def is_a_python_file(self) -> bool:
        return self.source.lower().endswith(".py")

    def load(self) -> Game:
        return _cached(self)


@lru_cache(maxsize=32)
def _cached(spec: GameSpec) -> Game:
    return _build(spec.source, dict(spec.options), spec.text, spec.source, spec.library)


def load_game(name: str | os.PathLike[str], /, **options: Any) -> Game:
    """A built-in game, `openspiel:NAME`, or the game in a .yaml, .efg, .nfg or .py file."""
    return game_with_options(name, options)


def game_with_options(
    name: str | os.PathLike[str], options: Mapping[str, Any], workspace: Path = CURRENT_FOLDER
) -> Game:
    if isinstance(name, type):
        raise ArenaError(f"a class needs no loading. Make the game from it: {name.__name__}()")
    shown, text = os.fspath(name).strip(), None
    if shown.lower().endswith(FILE_SUFFIXES):
        from arena.documents import read_text

        source, text = os.path.basename(shown), read_text(shown, MAX_FILE_BYTES)
    elif shown.lower().startswith(OPENSPIEL):
        source = OPENSPIEL + shown[len(OPENSPIEL) :].strip()
    else:
        source = shown.lower().replace("-", "_").replace(" ", "_")
    return _build(source, options, text, shown, read_library(workspace))


def game_from_spec(spec: GameSpec, options: Mapping[str, Any], workspace: Path) -> Game:
    """With these options besides its own, and the library that the workspace has now."""
    given = TypedValues(dict(spec.options), options)
    return _build(spec.source, given, spec.text, spec.source, read_library(workspace))


def as_game(game: Game | str | os.PathLike[str]) -> Game:
    return game if isinstance(game, Game) else load_game(game)


def _build(
    source: str, given: Mapping[str, Any], text: str | None, shown: str, library: str | None
) -> Game:
    make: Callable[..., Game]
    if text is not None:
        from arena.games.files import read_game

        name, make = os.path.splitext(source)[0], read_game(shown, text, library)
        known = defaults(make)
        given = as_spelt(given, text_keys(known))
    elif source.startswith(OPENSPIEL):
        from arena.games.openspiel import find_game

        name, (make, known) = source, find_game(source.removeprefix(OPENSPIEL))
    elif source in BUILT_IN:
        name, make = source, getattr(import_module(f"arena.games.{source}"), BUILT_IN[source])
        known = defaults(make)
    else:
        files = [f"tournaments/games/{source}{suffix}" for suffix in FILE_SUFFIXES]
        hint = suggestion(source, list(filter(os.path.isfile, files)) or BUILT_IN)
        raise ArenaError(f'no game named "{shown}". {hint} A game file is named by its path.')
    options = settle_options(name, known, {key: _frozen(value) for key, value in given.items()})
    try:
        game = make(**options)
    except ValueError as error:
        raise ArenaError(f"{name}: {error}") from None
    game.name = name
    game.options = MappingProxyType(_Options(options, game._options_listed_if_set))
    changed = [(key, value) for key, value in sorted(options.items()) if value != known[key]]
    game._spec = GameSpec(source, tuple(changed), text, library)
    return game


class _Options(dict[str, Any]):
    """An option that is not listed can still be looked up."""

    def __init__(self, options: Mapping[str, Any], listed_if_set: Collection[str]) -> None:
        super().__init__({k: v for k, v in options.items() if v or k not in listed_if_set})
        self._all = options

    def __missing__(self, key: str) -> Any:
        return self._all[key]


def _frozen(value: Any) -> Any:
    if isinstance(value, Mapping):
        raise ArenaError("a game's option is a number, a switch, text or a list, not a mapping.")
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


def spec_of(game: Game) -> GameSpec:
    if game._spec is None:
        raise ArenaError(
            "this game was not made by load_game(), so other processes cannot load it."
        )
    return game._spec
