"""The stored positions, as the rest of the program reads them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chessatlas.board.planes import Boards
from chessatlas.games.scores import Scores
from chessatlas.games.table import Table

SPLITS = ("train", "validation", "test")


@dataclass(frozen=True)
class Positions(Table):
    """The boards of one split, in random order: the first `n` are a fair sample."""

    boards: Boards
    games: NDArray[np.int32]
    """An index into the stored games."""
    plies: NDArray[np.int16]
    """How many had been played."""
    scores: Scores


def load_split(data: Path, split: str, limit: int | None = None) -> Positions:
    positions = Positions.load(data / f"{split}.npz")
    return positions if limit is None else positions[np.arange(min(limit, len(positions)))]
