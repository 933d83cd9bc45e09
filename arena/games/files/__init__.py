"""Games from files. Bots' processes read them too, so each reader is imported only when needed."""

from collections.abc import Callable

from arena.games.interface import Game


def read_game(shown_path: str, text: str, library: str | None = None) -> Callable[..., Game]:
    """What makes the file's game; its keyword defaults are the options. The path is not opened."""
    suffix = shown_path.lower().rpartition(".")[2]
    if suffix == "py":
        from arena.games.files.python import read_python

        return read_python(shown_path, text, library)
    if suffix in ("efg", "nfg"):
        from arena.games.files.gambit import read_gambit

        return read_gambit(shown_path, text)
    from arena.games.files.yaml_games import read_yaml

    return read_yaml(shown_path, text)
