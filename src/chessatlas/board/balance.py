"""Counting material, in pawns."""

import numpy as np
from numpy.typing import NDArray

from chessatlas.board.position import Position, Rows, from_row, lowest, piece_at, without_lowest
from chessatlas.compiled import kernel

WORTH = np.array([0, 1, 3, 3, 5, 9, 0])


@kernel
def movers_balance(p: Position) -> int:
    """The mover's material less the other side's."""
    pieces, for_white = p.white | p.black, 0
    while pieces:
        square = lowest(pieces)
        for_white += WORTH[piece_at(p, square)] * (2 * (p.white >> square & 1) - 1)
        pieces = without_lowest(pieces)
    return -for_white if p.black_to_move else for_white


@kernel
def _fill(rows: Rows, balances: NDArray[np.int64]) -> None:
    for index in range(len(rows)):
        balances[index] = movers_balance(from_row(rows[index]))


def movers_balances(rows: Rows) -> NDArray[np.int64]:
    _fill(rows, balances := np.empty(len(rows), np.int64))
    return balances
