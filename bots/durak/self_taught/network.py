"""A small neural network. Its weights are a list: a matrix and a bias for each layer."""

from collections.abc import Sequence

import numpy as np

from .features import Array


def forward(weights: Sequence[Array], rows: Array) -> list[Array]:
    """Every layer's values, the input first. The last is a column with a score for each row."""
    layers = [rows]
    for at in range(0, len(weights), 2):
        values = layers[-1] @ weights[at]
        values += weights[at + 1]
        layers.append(np.maximum(values, 0, out=values) if at + 2 < len(weights) else values)
    return layers


def join(situations: Array, actions: Array, counts: Sequence[int] | Array) -> Array:
    """A row for each action, with its situation. `counts` are the actions in each situation."""
    return np.hstack([np.repeat(situations, counts, axis=0), actions])
