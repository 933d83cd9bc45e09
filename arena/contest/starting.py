"""A new workspace, and a new bot."""

import keyword
import shutil
import textwrap
from pathlib import Path

from arena.errors import ArenaError
from arena.files import files_of
from arena.games.actions import random_action
from arena.games.interface import Game, State
from arena.plugins.finding import require_legal, shipped, without_suffix
from arena.rng import seeded
from arena.text import clip, printable
from arena.tournament.deals import draw

_MOST_SEATS, _MOST_STEPS = 10, 100_000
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
    text = starter_text(cls, game, game.min_seats)
    path = folder / f"{name}.py"
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise ArenaError(f"{path} is there already. Choose another name.") from None
    return path


def starter_text(cls: str, game: Game, seats: int, seat: int | None = None) -> str:
    """For the first seat to move, unless one is given."""
    state = _at_the_first_move(game, seats, seat)
    view = state.view(seat if seat in state.movers() else (state.movers() or (0,))[0])
    lines = [
        printable(clip(f"view.{key} = {value!r}", 85)) for key, value in view._fields().items()
    ]
    fields = textwrap.indent("\n".join(lines), "        #   ")
    idea, action = "Plays a random legal action.", "self.rng.choice(view.legal_actions)"
    if view.legal_actions is None:
        idea = "Always plays the same action, since this game does not list them."
        action = ascii(random_action(state, view.seat, seeded(0)))
    return _STARTER.format(
        idea=idea, cls=cls, game=printable(game.name), fields=fields, action=action
    )


def starter_texts(game: Game, seats: int) -> list[str]:
    """All that `arena new` or a kit may have given out."""
    of_roles = [starter_text("MyBot", game, seats, seat) for seat in range(min(seats, _MOST_SEATS))]
    return [starter_text("MyBot", game, game.min_seats), *of_roles]


def _at_the_first_move(game: Game, seats: int, seat: int | None) -> State:
    state, rng = game.start(seats), seeded(0)
    for _ in range(_MOST_STEPS):
        movers = state.movers()
        if seat in movers or (movers and seat is None):
            return state
        if movers:
            state.apply(*[random_action(state, mover, rng) for mover in movers])
        elif state.chances():
            state.apply(draw(state.chances(), 0.37))
        else:
            break
    return state if seat is None else _at_the_first_move(game, seats, None)
