"""A new workspace, and a new bot."""

import keyword
import shutil
import textwrap
from pathlib import Path

from arena.errors import ArenaError
from arena.files import files_of
from arena.games.actions import random_action
from arena.games.interface import Game
from arena.plugins.finding import require_legal, shipped, without_suffix
from arena.rng import seeded
from arena.text import clip, printable
from arena.tournament.deals import draw

_STARTER = '''"""{idea} Say here what your bot does instead."""

from arena import Bot


class {cls}(Bot):
    def act(self, view):
        # In {game}, a first view looks like this:
{fields}
        # For chance, use self.rng: it is seeded, so every game can be played again.
        return {action}
'''


def make_workspace(folder: Path) -> tuple[int, int]:
    """Returns how many files were copied, and how many were left because they were there."""
    copied = kept = 0
    for part in ("bots", "tournaments"):
        for name, file in files_of(str(shipped(part))):
            target = folder / part / name
            if target.exists() or target.is_symlink():
                kept += 1
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
            copied += 1
    (folder / "leaderboard").mkdir(exist_ok=True)
    return copied, kept


def make_starter(name: str, game: Game, folder: Path) -> Path:
    name = require_legal(without_suffix(name))
    cls = "".join(word[:1].upper() + word[1:] for word in name.replace("-", "_").split("_"))
    if not cls.isidentifier() or keyword.iskeyword(cls) or cls == "Bot":
        cls = "MyBot"
    state = game.start(game.min_seats)
    while not state.movers() and state.chances():
        state.apply(draw(state.chances(), 0.37))
    view = state.view((state.movers() or (0,))[0])
    lines = [
        printable(clip(f"view.{key} = {value!r}", 85)) for key, value in view._fields().items()
    ]
    fields = textwrap.indent("\n".join(lines), "        #   ")
    idea, action = "Plays a random legal action.", "self.rng.choice(view.legal_actions)"
    if view.legal_actions is None:
        idea = "Always plays the same action, since this game does not list them."
        action = ascii(random_action(state, view.seat, seeded(0)))
    text = _STARTER.format(
        idea=idea, cls=cls, game=printable(game.name), fields=fields, action=action
    )
    path = folder / f"{name}.py"
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise ArenaError(f"{path} is there already. Choose another name.") from None
    return path
