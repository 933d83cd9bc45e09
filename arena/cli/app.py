"""The `arena` command. Modules here import the library late, so that `--help` is quick."""

import atexit
import gc
import os
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

from arena.cli import commands
from arena.cli.hash_seed import restart_if_debugging
from arena.cli.terminal import say, warn
from arena.errors import ArenaError
from arena.version import __version__

app = typer.Typer(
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


for _module in pkgutil.iter_modules(commands.__path__):
    app.command(_module.name)(import_module(f"{commands.__name__}.{_module.name}").command)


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
