"""See what neural networks learn about chess."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chessatlas.models.autoencoder import Autoencoder


def load(path: str | PathLike[str]) -> "Autoencoder":
    """A trained model, from a folder such as `results/models/small`.

    It has `.layers`, `.activations(fens, layer)` and `.reconstruct(fens)`.
    """
    from chessatlas.models.autoencoder import Autoencoder  # Keras takes seconds to import.

    return Autoencoder.load(Path(path))
