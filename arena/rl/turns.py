"""A game as PettingZoo's cycle of agents, one decision a step."""

import operator
from collections.abc import Iterable, Iterator, Mapping
from random import Random
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from arena.errors import ArenaError
from arena.games.interface import Game
from arena.games.packing import packing_of
from arena.games.sides import sides_of
from arena.players.answers import as_answer, shown
from arena.players.player import Player
from arena.referee.game_in_progress import GameInProgress
from arena.referee.one_game import finish_game, play_turns
from arena.rng import Rng, seeded


class _Episode:
    """The `Randomness` of one game. Its own streams keep it from depending on earlier games."""

    def __init__(self, rng: Random, seats: int, bots: Iterable[int]) -> None:
        self._chance = Random(rng.getrandbits(64))
        states = {seat: seeded(rng.getrandbits(64)).getstate()[0] for seat in bots}
        self._seeds = [states.get(seat, 0) for seat in range(seats)]

    def chance(self, number: int) -> Iterator[float]:
        return iter(self._chance.random, None)

    def seat_seeds(self, number: int) -> list[int]:
        return self._seeds

    def rng(self, purpose: str, number: int) -> Rng:
        return Rng(self._chance.getrandbits(128))


class ArenaEnv(AECEnv):  # type: ignore[misc]
    """Seats that move at once are asked in turn; the state changes only when all have chosen."""

    metadata: dict[str, Any] = {"render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(
        self, game: Game, seats: int, bots: Mapping[int, Player], render_mode: str | None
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
        self._players = bots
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
        seats, episode = list(range(self._seats)), _Episode(self._rng, self._seats, self._players)
        occupants, sides = list(map(self._players.get, seats)), sides_of(self.game, self._seats)
        self._played = GameInProgress(packing_of(self.game), sides, episode, 0, seats, occupants)
        self._state = self._played.state
        self._turns = play_turns(self._played, callers=set(self._seat_of.values()))
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._advance(None)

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
        self._advance(legal[number])

    def _advance(self, action: Any) -> None:
        """Play chance and the bots until an agent is to choose, or the game is over."""
        self._over = False
        try:
            self.agent_selection = f"seat_{self._turns.send(action)}"
        except StopIteration:
            self._finish()

    def _finish(self) -> None:
        self._over = True
        ended = self.terminations if self._state.outcome() else self.truncations
        ended.update(dict.fromkeys(self.agents, True))
        finish_game(self._played)
        outcome = self._played.outcome
        assert outcome
        for agent, seat in self._seat_of.items():
            self.rewards[agent] = float(outcome.scores[seat])
            self.infos[agent] = {"outcome": outcome}
        self._accumulate_rewards()
        self.agent_selection = self.agents[0]

    def render(self) -> str | None:
        return str(self._state) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """Nothing is held open."""
