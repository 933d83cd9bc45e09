"""From a name such as `kuhn_poker(players=3)` to an OpenSpiel game and its options."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from arena.errors import ArenaError, suggestion
from arena.games.interface import Game
from arena.games.openspiel.game import SEED_OPTION, SpielGame
from arena.text import clip


def find_game(name: str) -> tuple[Callable[..., Game], dict[str, Any]]:
    """What makes a game, and its options. The name may set some, as in `kuhn_poker(players=3)`."""
    try:
        import pyspiel
    except ImportError:
        raise ArenaError(
            f"openspiel:{name} needs the openspiel extra. Add it with: pip install open_spiel"
        ) from None
    if "python_" in name:
        import_module("open_spiel.python.games")
    preset = _parsed(name)
    short = preset.pop("name", "").strip().lower().replace("-", "_")
    kinds = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if short not in kinds:
        raise ArenaError(f'OpenSpiel has no game named "{short}". {suggestion(short, kinds)}')
    usual = dict(kinds[short].parameter_specification)
    usual.pop(SEED_OPTION, None)
    for key in preset.keys() - usual.keys():
        raise ArenaError(f'openspiel:{short} has no option "{key}". {suggestion(key, usual)}')
    # An option that is itself a game is given by its name.
    known = {key: "" if isinstance(value, dict) else value for key, value in usual.items()}
    known |= {key: value for key, value in preset.items() if not isinstance(value, dict)}

    def make(**options: Any) -> Game:
        # Some defaults stand for "work it out from the other options", so none is passed unless
        # the game insists.
        chosen = dict(preset)
        for key, value in options.items():
            if value != known[key] or (value != "" and not kinds[short].default_loadable):
                text = str(value) if isinstance(known[key], str) else value
                chosen[key] = _parsed(text) if isinstance(usual[key], dict) else text
        try:
            return SpielGame(short, chosen)
        except ValueError:
            if lacking := _lacking(usual, chosen):
                raise ValueError(f'it needs the option "{lacking}".') from None
            raise

    return make, known


def _lacking(usual: dict[str, Any], chosen: dict[str, Any]) -> str | None:
    """The other game, or the file, that a game is made from, if it was not given."""
    needed = [key for key, value in usual.items() if value == {} or key == "filename"]
    return next((key for key in needed if key not in chosen), None)


def _parsed(text: str) -> dict[str, Any]:
    import pyspiel

    balanced = text.count("(") == text.count(")") and ("(" not in text or text.endswith(")"))
    try:
        parameters = pyspiel.game_parameters_from_string(text.replace(", ", ",")) if balanced else 0
    except (RuntimeError, ValueError, IndexError):
        parameters = None
    if not isinstance(parameters, dict):
        raise ArenaError(f'cannot read "{clip(text, 80)}". Write it as in kuhn_poker(players=3).')
    return parameters
