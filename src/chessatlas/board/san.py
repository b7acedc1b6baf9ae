"""Reading one written move: standard algebraic notation and its common variants."""

import numpy as np
from numpy.typing import NDArray

from chessatlas.board.position import (
    KING,
    KNIGHT,
    NO_MOVE,
    PAWN,
    Position,
    castling_move,
    is_safe,
    lowest,
    origins,
    piece_at,
)
from chessatlas.compiled import kernel

Text = NDArray[np.uint8]

FILE_A, RANK_1 = ord("a"), ord("1")
FILE_SQUARES = 0x0101010101010101

PIECE_TYPES = np.zeros(256, np.int64)
PIECE_TYPES[list(b"PNBRQKpnbrqk")] = [1, 2, 3, 4, 5, 6] * 2
IS_CASTLING = np.isin(np.arange(256), list(b"Oo0"))


@kernel
def parse_move(p: Position, word: Text, length: int) -> int:
    """The one legal move that `word[:length]` names, or `NO_MOVE`.

    The word holds letters and digits only: `Nbd7`, `ed5`, `e2e4`, `e8Q`, `OOO`.
    """
    if length < 2:
        return NO_MOVE
    if IS_CASTLING[word[0]]:
        castles = length <= 3 and IS_CASTLING[word[1]] and IS_CASTLING[word[length - 1]]
        return castling_move(p, length - 2) if castles else NO_MOVE

    promotion = PIECE_TYPES[word[length - 1]]
    length -= promotion != 0
    if length < 2:
        return NO_MOVE
    file, rank = word[length - 2] - FILE_A, word[length - 1] - RANK_1
    if not (0 <= file < 8 and 0 <= rank < 8):
        return NO_MOVE
    target = rank * 8 + file

    # A small b is always the file.
    at = int(PIECE_TYPES[word[0]] != 0 and word[0] != FILE_A + 1)
    piece, allowed = PIECE_TYPES[word[0]] if at else 0, -1
    if at < length - 2 and 0 <= word[at] - FILE_A < 8:
        allowed = FILE_SQUARES << (word[at] - FILE_A)
        at += 1
    elif piece <= PAWN:
        allowed = FILE_SQUARES << file
    if at < length - 2 and 0 <= word[at] - RANK_1 < 8:
        allowed &= 0xFF << 8 * (word[at] - RANK_1)
        at += 1
        if piece == 0 and at == 2:
            piece = piece_at(p, lowest(allowed))
        if piece == KING and at > 1 and allowed & p.kings:
            for queenside in range(2):
                castling = castling_move(p, queenside)
                if castling == lowest(allowed) | target << 6:
                    return castling
    piece = max(piece, PAWN)
    promotes = piece == PAWN and (rank == 0 or rank == 7)
    if at != length - 2 or not (KNIGHT <= promotion < KING if promotes else promotion == 0):
        return NO_MOVE

    found, movers = NO_MOVE, origins(p, piece, target) & allowed
    while movers:
        move = lowest(movers) | target << 6 | promotion << 12
        movers &= movers - 1
        if is_safe(p, move):
            if found != NO_MOVE:
                return NO_MOVE
            found = move
    return found
