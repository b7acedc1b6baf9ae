"""Between python-chess's objects and the kernels' numbers."""

import chess
import numpy as np

from chessatlas.board.position import NO_SQUARE, Rows

_CASTLING_ROOKS = (chess.H1, chess.A1, chess.H8, chess.A8)


def to_position_row(board: chess.Board) -> Rows:
    pieces = [board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings]
    sides = [board.occupied_co[colour] for colour in (chess.WHITE, chess.BLACK)]
    rights = board.clean_castling_rights()
    state = [
        board.turn == chess.BLACK,
        sum((rights >> rook & 1) << bit for bit, rook in enumerate(_CASTLING_ROOKS)),
        NO_SQUARE if board.ep_square is None else board.ep_square,
        board.halfmove_clock,
        board.fullmove_number,
    ]
    return np.concatenate([np.array(pieces + sides, np.uint64).view(np.int64), state])


def to_move(move: int) -> chess.Move:
    return chess.Move(move & 63, move >> 6 & 63, move >> 12 or None)
