"""Saving a network so that a stopped run never leaves half of one."""

from pathlib import Path

import keras

from chessatlas.files import replacing


def save_model(network: keras.Model, path: Path) -> None:
    with replacing(path) as scratch:
        network.save(scratch)
