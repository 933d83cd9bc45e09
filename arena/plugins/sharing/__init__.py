"""Whether games that one process plays at once could affect each other through a bot.

The judgement follows values through the code that can run in play, without running it. Whatever
exists once the bot is loaded is shared by all games, and whatever play makes belongs to one. A bot
is harmless if it never changes a shared thing and uses only what `allowlist.py` names.

Each module uses only those before it: `reasons`, `syntax`, `peeking`, `things`, `allowlist`,
`live`, `flow`, `constructors`, `contents`, `setting`, `attributes`, `effects`, `calls`, `imports`,
`expressions`, `statements`, `judging`.
"""

from arena.plugins.sharing.judging import find_sharing
from arena.plugins.sharing.reasons import Sharing

__all__ = ["Sharing", "find_sharing"]
