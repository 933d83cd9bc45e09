"""The time and memory that a bot may use."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    move_ms: int = 1000
    game_ms: int = 10_000
    load_ms: int = 60_000
    memory_mb: int = 1024
    increment_ms: int = 0
    """Added to a seat's time for the game after each of its moves."""
