"""A bot that fills a seat of an environment."""

from collections.abc import Iterable
from typing import Any

from arena.errors import ArenaError
from arena.games.actions import from_list
from arena.games.interface import View
from arena.players.answers import shown
from arena.players.in_process import InProcessPlayer


class SeatedBot(InProcessPlayer):
    """An illegal move is an error: an agent must not be trained on forfeits unawares."""

    def _before_loading(self) -> None:
        """The global generators are the training script's, and stay as they are."""

    def act(self, instances: list[int], views: Iterable[View]) -> list[Any]:
        views = list(views)
        answers = super().act(instances, views)
        for answer, view in zip(answers, views):
            if from_list(answer, view.legal_actions) is None:
                assert self.loaded
                who = f"{self.loaded.cls.__name__}, in seat {view.seat},"
                raise ArenaError(f"{who} played {shown(answer)}, which is not legal.")
        return answers
