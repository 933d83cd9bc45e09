"""Takes two sticks, until that could cost it the last one."""

from typing import Any

from arena import Bot


class Hasty(Bot):
    def act(self, view: Any) -> int:
        return 2 if view.sticks > 3 else 1
