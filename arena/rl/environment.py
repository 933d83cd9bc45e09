"""The way in to the PettingZoo environment, which can be imported without PettingZoo."""

import os
from collections.abc import Mapping
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

from arena.errors import ArenaError
from arena.files import CURRENT_FOLDER
from arena.games.actions import needs_a_list
from arena.games.catalog import as_game
from arena.games.conformance import has_unlisted_actions, require_playable
from arena.games.interface import Game
from arena.players.player import Player
from arena.plugins.finding import BotFinder
from arena.plugins.limits import Limits
from arena.rl.seated_bot import SeatedBot

BotName = str | os.PathLike[str] | Mapping[str, Any]


def rl_env(
    game: Game | str | os.PathLike[str],
    seats: int | None = None,
    *,
    bots: Mapping[int, BotName] | None = None,
    render_mode: str | None = None,
) -> Any:
    """A PettingZoo `AECEnv`, with an agent `seat_N` for every seat that `bots` does not fill.

    `bots` maps a seat to a bot's name or path, or to `{"name": ..., "params": {...}}`. Their code
    runs in this process, with no sandbox.
    """
    if find_spec("pettingzoo") is None:
        raise ArenaError("rl_env needs the rl extra. Add it with: pip install pettingzoo")
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    from arena.rl.turns import ArenaEnv

    rules = as_game(game)
    seats = rules.min_seats if seats is None else seats
    rules._require_seats(seats)
    require_playable(rules, seats)
    if has_unlisted_actions(rules, seats):
        raise needs_a_list(rules, "rl_env")
    bots = {} if bots is None else bots
    if not isinstance(bots, Mapping) or not all(seat in range(seats) for seat in bots):
        raise ArenaError(
            f"bots must map seats from 0 to {seats - 1} to bots, as in {{0: 'uniform'}}."
        )
    if len(bots) == seats:
        raise ArenaError("bots fill every seat. Leave at least one for an agent.")
    if render_mode not in (None, *ArenaEnv.metadata["render_modes"]):
        raise ArenaError(f'render_mode must be "ansi" or None, not {render_mode!r}.')
    # A bot in a hundred seats is loaded, and prepared, once; unless its seats would share notes.
    shared: dict[str, Player] = {}
    seated = {}
    for seat, bot in sorted(bots.items()):
        seated[seat] = shared.get(repr(bot)) or _load(bot, rules)
        if repr(bot) not in shared and not seated[seat].interleaving().mixes_games:
            shared[repr(bot)] = seated[seat]
    return OrderEnforcingWrapper(ArenaEnv(rules, seats, seated, render_mode))


def _load(bot: BotName, game: Game) -> Player:
    given: Mapping[str, Any] = bot if isinstance(bot, Mapping) else {"name": bot}
    if not isinstance(given.get("name"), str | os.PathLike) or given.keys() - {"name", "params"}:
        raise ArenaError(f'a bot is a name, a path or {{"name": ..., "params": ...}}, not {bot!r}.')
    entry = BotFinder(game.name, CURRENT_FOLDER).find_or_read(given["name"])
    source = entry.source
    if source.is_program:
        raise ArenaError(f"{source.shown} is a program, and only Python bots can sit in rl_env.")
    player = SeatedBot(replace(entry, params=given.get("params") or {}), game, Limits())
    player.load()
    return player
