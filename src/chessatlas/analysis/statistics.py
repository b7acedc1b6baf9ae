"""How each feature's activation is distributed, and which piece it follows most closely."""

from typing import Any

import chess
import numpy as np

from chessatlas.analysis.records import rounded
from chessatlas.analysis.windows import windows
from chessatlas.board.planes import PIECES, Boards, Floats

BINS = 24
MIN_WINDOWS = 20  # A piece seen less often than this is not named as a feature's closest.


def feature_statistics(
    activations: Floats, boards: Boards, window: tuple[int, int]
) -> list[dict[str, Any]]:
    """One record per feature of (N, h, w, features), counting every window of every board."""
    values = activations.reshape(-1, activations.shape[-1])
    codes = windows(boards, window).reshape(len(values), -1, 1)
    pieces = (codes == np.arange(1, 13)).reshape(len(values), -1).astype(np.float32)
    means, spreads = values.mean(0, np.float64), values.std(0, np.float64)
    shares = pieces.mean(0, np.float64)
    scale = np.outer(np.sqrt(shares * (1 - shares)), spreads)
    usable = (scale > 0) & (pieces.sum(0) >= MIN_WINDOWS)[:, None]
    covariance = pieces.T @ (values - means).astype(np.float32) / len(values)
    correlation = np.divide(covariance, scale, out=np.zeros_like(scale), where=usable)

    records = []
    for feature, column in enumerate(np.ascontiguousarray(values.T)):
        low, high = float(column.min()), float(column.max())
        closest = int(abs(correlation[:, feature]).argmax())
        rank, file, piece = np.unravel_index(closest, (*window, 12))
        name = PIECES[piece] + chess.square_name(int(8 * rank + file))
        bins = ((column - low) / (high - low or 1) * BINS).astype(int).clip(max=BINS - 1)
        numbers = {
            "mean": means[feature],
            "spread": spreads[feature],
            "low": low,
            "high": high,
            "threshold": (low + high) / 2,
            "fires": (column > (low + high) / 2).mean(),
            "correlation": correlation[closest, feature],
        }
        records.append(
            {key: rounded(number, 5) for key, number in numbers.items()}
            | {"piece": name if correlation[closest, feature] else ""}
            | {"histogram": np.bincount(bins, minlength=BINS).tolist()}
        )
    return records
