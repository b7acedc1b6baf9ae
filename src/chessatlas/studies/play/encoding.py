"""Positions and moves as the playing networks see them: from the mover's side of the board.

A *view* has a code for each square: 1 to 6 for the mover's pieces, 7 to 12 for the other side's,
then the codes below. With Black to move the ranks are mirrored.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chessatlas.board.planes import Boards, Floats
from chessatlas.board.position import (
    MAX_MOVES,
    NO_SQUARE,
    ROOK,
    Position,
    Rows,
    from_row,
    legal_moves,
    piece_at,
)
from chessatlas.compiled import inline_kernel, kernel
from chessatlas.games.table import Table

Moves = NDArray[np.int16]
Evaluate = Callable[[Boards, Moves], tuple[Floats, Floats]]
"""From views and choices to log-probabilities and values."""

EN_PASSANT, OUR_CASTLING_ROOK, THEIR_CASTLING_ROOK, BLACK_TO_MOVE = 13, 14, 15, 16
CASTLING_ROOKS = (7, 0, 63, 56)
WIDTH = 224  # No position of a game has more than 218 moves.
PADDING = 7 << 12
# Added to a move's logit, by what it promotes to. About one promotion in fifty is not to a queen.
PROMOTION_LOGITS = np.array([0, 0, -4, -5, -4.5, 0, 0, -1e9], np.float32)


def _planes() -> tuple[Floats, Floats]:
    """The 12 pieces, then castling, en passant, Black to move, and each square's rank and file."""
    codes = np.zeros((2, BLACK_TO_MOVE, 17), np.float32)
    codes[:, 1:13, :12] = np.eye(12)
    codes[:, OUR_CASTLING_ROOK, [ROOK - 1, 12]] = codes[:, THEIR_CASTLING_ROOK, [ROOK + 5, 12]] = 1
    codes[:, EN_PASSANT, 13] = codes[1, :, 14] = 1
    squares = np.zeros((64, 17), np.float32)
    squares[:, 15:] = np.transpose(np.divmod(np.arange(64), 8)) / 7 - 0.5
    return codes.reshape(-1, 17), squares


CODE_PLANES, SQUARE_PLANES = _planes()
INPUT = (8, 8, CODE_PLANES.shape[1])


def view_planes(views: Boards) -> Floats:
    return np.asarray((CODE_PLANES[views] + SQUARE_PLANES).reshape(-1, *INPUT))


def with_white_to_move(boards: Boards) -> Floats:
    """For the analyses, whose boards have no turn. Kings and rooks at home may castle."""
    views = boards.copy()
    for corner in CASTLING_ROOKS:
        black = corner > 7
        unmoved = (boards[:, [corner, 4 + 56 * black]] == np.add([4, 6], 6 * black)).all(1)
        views[unmoved, corner] = OUR_CASTLING_ROOK + black
    return view_planes(views)


@inline_kernel
def seen_by_mover(move: int, black_to_move: int) -> int:
    """And back again."""
    return move ^ (56 | 56 << 6) * black_to_move


@kernel
def write_view(p: Position, view: Boards) -> None:
    mirror, turn = 56 * p.black_to_move, BLACK_TO_MOVE * p.black_to_move
    theirs = p.white if p.black_to_move else p.black
    for square in range(64):
        view[square ^ mirror] = turn + piece_at(p, square) + 6 * (theirs >> square & 1)
    for right in range(4):
        if p.castling >> right & 1:
            is_theirs = right // 2 != p.black_to_move
            view[CASTLING_ROOKS[right] ^ mirror] = turn + OUR_CASTLING_ROOK + is_theirs
    if p.en_passant != NO_SQUARE:
        # Only beside a pawn that could take, since a FEN may or may not name the square otherwise.
        passed = (p.en_passant ^ mirror) - 8
        left, right = passed - (passed % 8 > 0), passed + (passed % 8 < 7)
        if view[left] == turn + 1 or view[right] == turn + 1:
            view[passed + 8] = turn + EN_PASSANT


@kernel
def write_choices(p: Position, legal: Moves, count: int, choices: Moves) -> None:
    for at in range(WIDTH):
        choices[at] = seen_by_mover(int(legal[at]), p.black_to_move) if at < count else PADDING


@kernel
def _encode(rows: Rows, played: Moves, legal: Moves, views: Boards, choices: Moves) -> None:
    for index in range(len(rows)):
        p = from_row(rows[index])
        count = legal_moves(p, legal)
        for at in range(count):
            if legal[at] == played[index]:
                legal[0], legal[at] = legal[at], legal[0]
        write_view(p, views[index])
        write_choices(p, legal, count, choices[index])


@kernel
def _fill_views(rows: Rows, views: Boards) -> None:
    for index in range(len(rows)):
        write_view(from_row(rows[index]), views[index])


def views_of(rows: Rows) -> Boards:
    _fill_views(rows, views := np.empty((len(rows), 64), np.uint8))
    return views


@dataclass(frozen=True)
class Turns(Table):
    """Positions to move in."""

    views: Boards
    choices: Moves
    """(N, WIDTH): the legal moves as the mover sees them, then `PADDING`."""

    @classmethod
    def of(cls, rows: Rows, played: Moves | None = None) -> "Turns":
        """The move that was played, if given, comes first among each position's choices."""
        turns = cls(np.empty((len(rows), 64), np.uint8), np.empty((len(rows), WIDTH), np.int16))
        first = np.zeros(len(rows), np.int16) if played is None else played
        _encode(rows, first, np.empty(MAX_MOVES, np.int16), turns.views, turns.choices)
        return turns

    def mirrored(self, which: NDArray[np.bool_]) -> "Turns":
        """With the files of some reversed: those of `which` where nobody can castle any more."""
        which = which & ~(self.views % BLACK_TO_MOVE >= OUR_CASTLING_ROOK).any(1)
        views = np.where(which[:, None], self.views[:, np.arange(64) ^ 7], self.views)
        return Turns(views, self.choices ^ (which * np.int16(7 | 7 << 6))[:, None])
