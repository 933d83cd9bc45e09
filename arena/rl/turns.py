"""A game as PettingZoo's cycle of agents, one decision a step."""

import operator
from collections.abc import Mapping
from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from arena.errors import ArenaError
from arena.games.interface import Game, Outcome
from arena.players.answers import as_answer, shown
from arena.plugins.loading import LoadedBot
from arena.referee import verdicts
from arena.rng import seeded
from arena.tournament.deals import draw


class ArenaEnv(AECEnv):  # type: ignore[misc]
    """Seats that move at once are asked in turn; the state changes only when all have chosen."""

    metadata: dict[str, Any] = {"render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(
        self, game: Game, seats: int, bots: Mapping[int, LoadedBot], render_mode: str | None
    ) -> None:
        super().__init__()
        try:
            self.actions = tuple(game.all_actions(seats))
            """The game's action for each number of the action space."""
            size = len(game.start(seats).view(0).encode())
        except NotImplementedError as error:
            raise ArenaError(
                f"{game.name} cannot be an environment: {error}. It needs Game.all_actions() "
                "and View.encode()."
            ) from None
        self.game = game
        self.metadata = {**self.metadata, "name": game.name}
        self.render_mode = render_mode
        self._seats = seats
        self._loaded = bots
        self._numbers = {action: number for number, action in enumerate(self.actions)}
        self._seat_of = {f"seat_{seat}": seat for seat in range(seats) if seat not in bots}
        self._rng = Random()
        self.possible_agents = list(self._seat_of)
        self.action_spaces = {agent: spaces.Discrete(len(self.actions)) for agent in self._seat_of}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (size,), np.float32),
                action_mask=spaces.Box(0, 1, (len(self.actions),), np.int8),
            )
            for agent in self._seat_of
        }

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        if seed is not None:
            self._rng = Random(operator.index(seed))
        # Separate streams, so that an episode's deal does not depend on how earlier ones went.
        self._chance = Random(self._rng.getrandbits(64))
        self._bots = {
            seat: bot.make(seeded(self._rng.getrandbits(64))) for seat, bot in self._loaded.items()
        }
        self._state = self.game.start(self._seats)
        self._chosen: list[Any] = []
        self._moves = 0
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._advance()

    def observe(self, agent: str) -> dict[str, Any]:
        view = self._state.view(self._seat_of[agent])
        mask = np.zeros(len(self.actions), np.int8)
        if agent == self.agent_selection and not self._over:
            mask[[self._numbers[action] for action in view.legal_actions]] = 1
        return {"observation": np.array(view.encode(), np.float32), "action_mask": mask}

    def step(self, action: Any) -> None:
        if self._over:
            self._was_dead_step(action)
            return
        agent, number = self.agent_selection, as_answer(action)
        legal = {self._numbers[a]: a for a in self._state.legal_actions(self._seat_of[agent])}
        if number not in list(legal):
            raise ValueError(f"{agent} cannot take action {shown(number)}. See its action_mask.")
        self._chosen.append(legal[number])
        self._advance()

    def _advance(self) -> None:
        """Play chance and the bots until an agent is to choose, or the game is over."""
        state = self._state
        self._over = False
        while (outcome := state.outcome()) is None and self._moves < self.game.max_moves:
            movers = state.movers()
            if not movers:
                self._chosen.append(draw(state.chances(), self._chance.random()))
            for seat in movers[len(self._chosen) :]:
                if seat not in self._bots:
                    self.agent_selection = f"seat_{seat}"
                    return
                self._chosen.append(self._ask(seat))
            state.apply(*self._chosen)
            self._moves += len(self._chosen)
            self._chosen = []
        ended = self.terminations if outcome else self.truncations
        ended.update(dict.fromkeys(self.agents, True))
        self._finish(outcome or verdicts.capped(self.game, state, self._seats, self._moves))

    def _ask(self, seat: int) -> Any:
        bot, legal = self._bots[seat], self._state.legal_actions(seat)
        action = as_answer(bot.act(self._state.view(seat)))
        if action not in legal:
            who = f"{type(bot).__name__}, in seat {seat},"
            raise ArenaError(f"{who} played {shown(action)}, which is not legal.")
        return legal[legal.index(action)]

    def _finish(self, outcome: Outcome) -> None:
        self._over = True
        for bot in self._bots.values():
            bot.finish(outcome)
        for agent, seat in self._seat_of.items():
            self.rewards[agent] = float(outcome.scores[seat])
            self.infos[agent] = {"outcome": outcome}
        self._accumulate_rewards()
        self.agent_selection = self.agents[0]

    def render(self) -> str | None:
        return str(self._state) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """Nothing is held open."""
