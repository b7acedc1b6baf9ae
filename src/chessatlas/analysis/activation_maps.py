"""Activations spread back over the squares that caused them (thesis 4.3.2)."""

import numpy as np

from chessatlas.board.planes import Floats

EXPONENT = 2 / 3
FIGURE_7_EXPONENTS = (0.0, 0.2, 0.4, 0.6, 0.8, 1.0, 1.2, 1.4)


def spread(activations: Floats, window: tuple[int, int], exponent: float = EXPONENT) -> Floats:
    """(N, h, w, features) to (N, features, 8, 8).

    Each activation is shared evenly among the squares of its window. Each square's sum is then
    weighted by n^-exponent, where n counts the windows that hold the square.
    """
    count, height, width, features = activations.shape
    sums, holders = np.zeros((count, features, 8, 8), np.float32), np.zeros((8, 8), np.float32)
    for rank, file in np.ndindex(height, width):
        squares = np.s_[..., rank : rank + window[0], file : file + window[1]]
        sums[squares] += activations[:, rank, file, :, None, None]
        holders[squares] += 1
    return np.asarray(sums / (window[0] * window[1]) * holders**-exponent, np.float32)


def centre_to_corner(maps: Floats) -> float | None:
    """How much more the four centre squares get than the four corners, on average."""
    corners = abs(maps[..., ::7, ::7]).mean()
    return float(abs(maps[..., 3:5, 3:5]).mean() / corners) if corners else None
