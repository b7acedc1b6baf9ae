"""The excerpts that maximise each feature (thesis 3.2.2), found exactly and not by sampling."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chessatlas.analysis.windows import window_hashes
from chessatlas.board.planes import Boards, Floats
from chessatlas.models.network import Network, batches


@dataclass(frozen=True)
class Excerpts:
    """Each array is (features, k), strongest first. Ranks and files are the window's lowest."""

    activations: Floats
    boards: NDArray[np.intp]
    ranks: NDArray[np.intp]
    files: NDArray[np.intp]


def top_excerpts(network: Network, layer: str, boards: Boards, k: int) -> Excerpts:
    """The `k` strongest windows of each feature, over all windows. No two show the same pieces."""
    hashes = window_hashes(boards, network.window(layer))
    is_first = np.zeros(hashes.shape, bool)
    is_first.flat[np.unique(hashes, return_index=True)[1]] = True
    features = network.encode(boards[:1], layer).shape[-1]
    best, where = np.empty((features, 0), np.float32), np.empty((features, 0), np.intp)
    for rows in batches(len(boards)):
        values = network.encode(boards[rows], layer)[is_first[rows]]
        places = rows.start * hashes[0].size + np.flatnonzero(is_first[rows])
        if best.shape[1] == k:  # Soon, few windows beat any feature's weakest excerpt.
            contends = (values > best.min(1)).any(1)
            values, places = values[contends], places[contends]
        best = np.concatenate([best, values.T], 1)
        where = np.concatenate([where, np.broadcast_to(places, values.T.shape)], 1)
        if best.shape[1] > k:
            kept = np.argpartition(-best, k - 1, axis=1)[:, :k]
            best, where = np.take_along_axis(best, kept, 1), np.take_along_axis(where, kept, 1)
    order = np.lexsort((where, -best))
    best, where = np.take_along_axis(best, order, 1), np.take_along_axis(where, order, 1)
    return Excerpts(best, *np.unravel_index(where, hashes.shape))
