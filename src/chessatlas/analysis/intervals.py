"""Intervals that take each game as one unit, since its positions go right or wrong together."""

from typing import Any

import numpy as np


def variance_of_sum(values: Any, games: Any) -> float:
    excess = np.bincount(np.unique(games, return_inverse=True)[1], values - values.mean())
    return float(np.square(excess).sum())


def mean_with_margin(values: Any, games: Any) -> dict[str, float]:
    """The mean, and the half-width of its 95% interval."""
    margin = 1.96 * np.sqrt(variance_of_sum(values, games)) / len(values)
    return {"mean": float(values.mean()), "margin": float(margin)}
