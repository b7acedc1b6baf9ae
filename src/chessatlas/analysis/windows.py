"""The parts of boards that a layer's features see."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from chessatlas.board.planes import Boards

_KEYS = np.random.default_rng(0).integers(2**63, size=(8, 8, 13), dtype=np.uint64)


def windows(boards: Boards, size: tuple[int, int]) -> Boards:
    """A view (N, h, w, ranks, files), in the order of a layer's activations."""
    return sliding_window_view(boards.reshape(-1, 8, 8), size, axis=(1, 2))


def window_hashes(boards: Boards, size: tuple[int, int]) -> NDArray[np.uint64]:
    """(N, h, w), equal for windows with the same pieces, wherever they lie."""
    view = windows(boards, size)
    hashes = np.zeros(view.shape[:3], np.uint64)
    for rank, file in np.ndindex(size):
        hashes ^= _KEYS[rank, file][view[..., rank, file]]
    return hashes
