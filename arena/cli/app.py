"""The `arena` command. Modules here import the library late, so that `--help` is quick."""

import atexit
import gc
import os
import sys
from importlib import import_module
from itertools import chain
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from arena.cli.hash_seed import restart_if_debugging
from arena.cli.terminal import say, warn
from arena.errors import ArenaError
from arena.version import __version__

_COMMANDS = {
    "For everyone": ("init", "run", "leaderboard", "replay", "list"),
    "For entrants": ("new", "check", "play", "compare", "tune", "submit"),
    "For organisers": ("kit", "import", "grade", "publish", "serve", "history", "prune"),
    "For researchers": ("export", "evolve", "solve", "exploit"),
}
"""Each is a module in `commands`."""


class _ByUser(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for heading, names in _COMMANDS.items():
            with formatter.section(heading):
                lines = [(name, self.commands[name].get_short_help_str(100)) for name in names]
                formatter.write_dl([(name.ljust(width), text) for name, text in lines])


app = typer.Typer(
    cls=_ByUser,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        say(f"arena {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Print the version.")
    ] = False,
) -> None:
    """Bot tournaments: strategy files in, a leaderboard out.

    Commands work in the current folder, which holds bots/, tournaments/ and leaderboard/.
    Start with: arena init
    """


for _name in chain(*_COMMANDS.values()):
    app.command(_name)(import_module(f"arena.cli.commands.{_name}").command)


def main() -> None:
    restart_if_debugging()
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    # Our arrays are small, and idle BLAS threads spin on cores that the workers need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing pandas and the like makes many objects and no garbage; so does leaving.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    from arena.games.watchdog import watching_games

    try:
        with watching_games():
            app(prog_name="arena")
    except ArenaError as error:
        warn(str(error))
        sys.exit(2)
    except OSError as error:
        warn(f"{error.filename or 'arena'}: {error.strerror or error}.")
        sys.exit(2)
