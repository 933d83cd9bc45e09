"""Plays ordinary Nim, as if there were no coin: it leaves one more than a multiple of three."""

from typing import Any

from arena import Bot


class Classic(Bot):
    def act(self, view: Any) -> int:
        return 2 if view.sticks % 3 == 0 else 1
