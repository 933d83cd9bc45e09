"""The command of a bot.yaml, and what it needs from the system."""

import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from arena.documents import Node, parse, read_text
from arena.errors import ArenaError
from arena.players import runtimes
from arena.plugins.source import PROGRAM_ENTRY, BotSource
from arena.text import clip


def _settings(source: BotSource) -> tuple[Node, dict[str, Node]]:
    shown = f"{source.shown}/{PROGRAM_ENTRY}"
    file = Path(source.path, PROGRAM_ENTRY)
    if file.is_symlink():
        raise ArenaError(f"{shown}: it must be a file, not a link.")
    try:
        text = read_text(file, 100_000)
    except ArenaError as error:
        raise ArenaError(str(error).replace(str(file), shown)) from None
    root = parse(text, shown, 1000)
    return root, root.fields(PROGRAM_ENTRY, ["command", "games_at_once"])


def read_games_at_once(source: BotSource) -> int | None:
    node = _settings(source)[1].get("games_at_once")
    return None if node is None or node.is_empty else node.whole("games_at_once", 1, 10**9)


def read_command(source: BotSource) -> tuple[list[str], list[str]]:
    """The command of a bot.yaml, and the paths outside the bot's folder that it needs."""
    root, settings = _settings(source)
    node = settings.get("command")
    if node is None:
        root.fail("it needs a command, such as: command: node bot.js")
    try:
        listed = (
            [item.text("a word of the command") for item in node.items("")]
            if node.is_list
            else None
        )
        name, *arguments = shlex.split(node.text("command")) if listed is None else listed
    except ValueError:
        node.fail("the command is empty, or a quote in it is not closed.")
    own = Path(source.path, name)
    if own.is_file() and own.resolve().is_relative_to(source.path):
        own.chmod(own.stat().st_mode | 0o100)  # a zip file or an upload form loses this bit
        with own.open("rb") as program:
            first = program.readline(200)
        if not first.startswith(b"#!"):
            return [str(own), *arguments], []
        words = [w for w in first[2:].decode(errors="replace").split() if Path(w).name != "env"]
        name, arguments = Path(words[0] if words else "").name, [*words[1:], str(own), *arguments]
    found = _installed(name)
    if found is None:
        node.fail(
            f'"{clip(name, 60)}" is neither a file in the bot\'s folder nor a program on the PATH.'
        )
    return [str(found), *arguments], list(runtimes.files(found))


def _installed(name: str) -> Path | None:
    """Only from the PATH: any other path could open up a folder of its author's choosing."""
    folders = [*os.get_exec_path(), *os.defpath.split(os.pathsep), os.path.dirname(sys.executable)]
    if os.path.dirname(name) not in ("", *folders):
        return None
    found = shutil.which(name, path=os.pathsep.join(filter(os.path.isabs, folders)))
    if found and re.fullmatch(r"python3?", name):
        with open(found, "rb") as program:
            if program.read(2) == b"#!":  # a version manager's shim, which would need a process
                found = sys.executable
    return Path(found).resolve() if found else None
