"""What moves are worth, by the value of the positions that they lead to."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chessatlas.board.history import DEPTH
from chessatlas.board.legality import checks
from chessatlas.board.moves import Moves, list_moves
from chessatlas.board.planes import Floats
from chessatlas.board.position import CLOCK, TURN
from chessatlas.games.store import Games
from chessatlas.games.table import Indices, Ragged, Table
from chessatlas.studies.play.branches import branch_off
from chessatlas.studies.play.scale import trust
from chessatlas.studies.play.training.turns import Packed, in_chunks, packed


@dataclass(frozen=True)
class _After(Table):
    planes: Packed
    trust: Floats
    """In the value. It is 0 after mate or stalemate, and in a position that has occurred before."""
    is_mate: NDArray[np.bool_]


def worth(games: Games, places: Indices, moves: Moves, value: Callable[[Packed], Floats]) -> Floats:
    """For the mover, of each move in the place of a ply."""

    def play(some: slice) -> _After:
        count = len(places[some])
        lines, _ = branch_off(games, places[some], Ragged(moves[some], np.arange(count + 1)))
        history = lines.history(np.arange(count), lines.moves.lengths, DEPTH)
        rows = history.rows[:, 0].copy()
        can_move, is_check = list_moves(rows).any(1), checks(rows)[np.arange(count), rows[:, TURN]]
        goes_on = can_move & ~history.repeated[:, 0]
        return _After(packed(history), goes_on * trust(rows[:, CLOCK]), is_check & ~can_move)

    after = in_chunks(play, len(places))
    return np.where(after.is_mate, 1, -after.trust * value(after.planes)).astype(np.float32)
