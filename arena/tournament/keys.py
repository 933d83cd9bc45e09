"""The top-level keys of a tournament file."""

from arena.documents import Node

MAX_TABLES = 100_000
MAX_GAMES = 200_000_000


class Keys(dict[str, Node]):
    """A key with nothing after it is as good as absent."""

    def __init__(self, root: Node, known: tuple[str, ...]) -> None:
        given = root.fields("a tournament", known)
        super().__init__({key: node for key, node in given.items() if not node.is_empty})
        self.root = root

    def first_of(self, *keys: str) -> Node:
        """The line to blame: the first of these keys that the file has, or else its start."""
        return next((self[key] for key in keys if key in self), self.root)
