"""What moves are worth, by the value of the positions that they lead to."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chessatlas.board.endings import GOING_ON, MATED, Keys, ending
from chessatlas.board.history import DEPTH
from chessatlas.board.moves import Moves
from chessatlas.board.planes import Floats
from chessatlas.board.position import CLOCK, MAX_MOVES, Rows, from_row, legal_moves
from chessatlas.compiled import kernel
from chessatlas.games.store import Games
from chessatlas.games.table import Indices, Ragged, Table
from chessatlas.studies.play.branches import branch_off
from chessatlas.studies.play.scale import trust
from chessatlas.studies.play.training.turns import Packed, in_chunks, packed


@dataclass(frozen=True)
class _After(Table):
    planes: Packed
    trust: Floats
    """In the value. It is 0 where the game is over, and in a position that has occurred before."""
    is_mate: NDArray[np.bool_]


@kernel
def _find_endings(rows: Rows, legal: Moves, keys: Keys, ends: Indices) -> None:
    for index in range(len(rows)):
        p = from_row(rows[index])
        ends[index] = ending(p, legal_moves(p, legal), keys, 0)


def worth(games: Games, places: Indices, moves: Moves, value: Callable[[Packed], Floats]) -> Floats:
    """For the mover, of each move in the place of a ply."""

    def play(some: slice) -> _After:
        count = len(places[some])
        lines, _ = branch_off(games, places[some], Ragged(moves[some], np.arange(count + 1)))
        history = lines.history(np.arange(count), lines.moves.lengths, DEPTH)
        rows, ends = history.rows[:, 0].copy(), np.empty(count, np.int64)
        _find_endings(rows, np.empty(MAX_MOVES, np.int16), np.empty(1, np.int64), ends)
        goes_on = (ends == GOING_ON) & ~history.repeated[:, 0]
        return _After(packed(history), goes_on * trust(rows[:, CLOCK]), ends == MATED)

    after = in_chunks(play, len(places))
    return np.where(after.is_mate, 1, -after.trust * value(after.planes)).astype(np.float32)
