"""The encoder of `motifs-N`: a sparse, quantised code, learned from positions alone.

Each of 16 views sees a part of the board, and has N prototypes of how that part tends to look.
A view's prototypes compete for each board, so only the nearest few fire.
"""

import keras
import numpy as np
from numpy.typing import NDArray

from chessatlas.board.planes import PIECES, Boards, to_planes
from chessatlas.models.layout import MOTIF_VIEWS

GATE = 0.05  # A smaller share of its view silences a feature.
TEMPERATURE = 1.5  # Of the competition within a view.
FITTED_BOARDS = 40_000


def _view(ranks: range, files: range, pieces: str) -> NDArray[np.bool_]:
    seen = np.zeros((8, 8, 12), bool)
    seen[np.ix_(ranks, files, [PIECES.index(piece) for piece in pieces])] = True
    return seen.ravel()


_HALVES = [range(first, first + 4) for first in (0, 2, 4)]
_STRIPS = [range(3), range(1, 5), range(2, 5), range(2, 6), range(3, 5), range(5, 8)]
VIEWS = [
    *(_view(ranks, files, PIECES) for ranks in _HALVES for files in _HALVES),
    *(_view(range(8), files, "Pp") for files in _STRIPS),
    _view(range(8), range(8), PIECES),
]
assert len(VIEWS) == MOTIF_VIEWS


def motif_encoder(features: int) -> list[keras.Layer]:
    """Untrained: each prototype is random within its view."""
    match = keras.layers.Dense(features, name="encoder_match")
    match.build((None, 768))
    match.kernel.assign(
        match.kernel * np.repeat(VIEWS, features // MOTIF_VIEWS, 0).T.astype("float32") * 10
    )
    match.trainable = False  # `fit_prototypes` sets it, and gradients train only the decoder.
    return [
        keras.layers.Flatten(name="encoder_flatten"),
        match,
        keras.layers.Reshape((MOTIF_VIEWS, -1), name="encoder_views"),
        keras.layers.Softmax(name="encoder_competition"),
        keras.layers.ReLU(threshold=GATE, name="encoder_gate"),
        keras.layers.Reshape((1, 1, features), name="encoder1"),
    ]


def fit_prototypes(match: keras.Layer, seed: int, boards: Boards) -> None:
    """By k-means, which is the quantised autoencoder with the least squared error."""
    from sklearn.cluster import KMeans  # Training the other models needs only Keras and NumPy.

    planes, count = to_planes(boards[:FITTED_BOARDS]).reshape(-1, 768), match.units // MOTIF_VIEWS
    planes = np.resize(planes, (max(count, len(planes)), 768))
    prototypes = np.zeros((MOTIF_VIEWS, count, 768), np.float32)
    for view, seen in zip(prototypes, VIEWS, strict=True):
        clusters = KMeans(count, max_iter=30, random_state=seed).fit(planes[:, seen])
        view[:, seen] = clusters.cluster_centers_
    # Minus the squared distance to the prototype, but for a term that its whole view shares.
    prototypes = prototypes.reshape(-1, 768)
    match.set_weights([2 * prototypes.T / TEMPERATURE, -np.square(prototypes).sum(1) / TEMPERATURE])
