"""From our boards to the input of a network that is not one of our autoencoders."""

import pkgutil
import runpy
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import chess
import numpy as np

from chessatlas.board.planes import Boards, to_placement, to_planes
from chessatlas.errors import UserError

Shape = tuple[int | None, ...]
Feed = Callable[[Boards], Any]


def _fits(found: Shape, expected: Shape) -> bool:
    pairs = zip(found, expected, strict=False)
    return len(found) == len(expected) and all(None in pair or pair[0] == pair[1] for pair in pairs)


def our_planes(shape: Shape, name: str) -> Feed:
    if _fits(shape, (8, 8, 12)):
        return to_planes
    if _fits(shape, (12, 8, 8)):
        return lambda boards: to_planes(boards).transpose(0, 3, 1, 2)
    if _fits(shape, (768,)):
        return lambda boards: to_planes(boards).reshape(-1, 768)
    raise UserError(
        f"{name} does not fit: expected an input of shape (8, 8, 12), (12, 8, 8) or (768,), and "
        f"found {shape}. Give the model an `encoder` that makes its input from a board."
    )


def own_encoder(encoder: str, shape: Shape, name: str) -> Feed:
    """`FILE.py:FUNCTION` takes one `chess.Board`. A function of this package takes many boards."""
    source, _, function_name = encoder.rpartition(":")
    if not source.endswith(".py"):
        return pkgutil.resolve_name(encoder)  # type: ignore[no-any-return]
    sys.path.append(str(Path(source).parent))
    try:
        function = runpy.run_path(source, run_name="encoder").get(function_name)
    except Exception as error:
        raise UserError(f"{source} cannot be loaded: {error!r}.") from None
    if not callable(function):
        raise UserError(f"{source} has no function {function_name!r}.")

    def feed(boards: Boards) -> Any:
        inputs = []
        for placement in map(to_placement, boards):
            board = chess.Board(f"{placement} w KQkq")
            board.castling_rights = board.clean_castling_rights()
            try:
                inputs.append(np.asarray(function(board), np.float32))
            except Exception as error:
                raise UserError(f"{function_name} failed on {placement}: {error!r}.") from None
            if not _fits(inputs[-1].shape, shape):
                raise UserError(
                    f"{function_name} does not fit {name}: expected an array of shape {shape}, "
                    f"and found {inputs[-1].shape}."
                )
        return np.stack(inputs)

    return feed
