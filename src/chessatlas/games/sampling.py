"""Drawing plies from games. Plies are counted through all the games."""

import numpy as np

from chessatlas.games.store import Games
from chessatlas.games.table import Indices


def some_plies(games: Games, count: int) -> Indices:
    """The same random plies each time."""
    return np.sort(np.random.default_rng(0).choice(games.plies, min(count, games.plies), False))


def plies_of_each(games: Games, count: int, rng: np.random.Generator | None = None) -> Indices:
    """Up to `count` plies of each game, one from each stretch of it: at random, or its middle."""
    lengths = games.moves.lengths[:, None]
    taken = np.minimum(count, lengths)
    edges = np.arange(count + 1) * lengths // taken.clip(min=1)
    along = rng.random((len(games), count)) if rng else 0.5
    plies = edges[:, :-1] + (along * np.diff(edges)).astype(np.int64)
    return np.asarray((games.moves.offsets[:-1, None] + plies)[np.arange(count) < taken])
