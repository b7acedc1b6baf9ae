"""Reading one written move: standard algebraic notation and its common variants."""

import numpy as np
from numpy.typing import NDArray

from chessatlas.board.position import (
    BETWEEN,
    KING,
    NO_MOVE,
    PAWN,
    Position,
    castling_move,
    in_check,
    in_reach,
    is_safe,
    lowest,
    piece_at,
    play,
    unblocked,
    without_lowest,
)
from chessatlas.compiled import inline_kernel, kernel

Text = NDArray[np.uint8]

FILE_A, RANK_1 = ord("a"), ord("1")

PIECE_TYPES = np.zeros(256, np.int64)
PIECE_TYPES[list(b"PNBRQKpnbrqk")] = [1, 2, 3, 4, 5, 6] * 2
IS_CASTLING = np.isin(np.arange(256), list(b"Oo0"))


# What a written move says is packed into one number. Besides these, it is
# `target | piece << 6 | promotion << 9 | file << 12 | rank << 16`, where the origin's file and
# rank count from 1, and 0 is not given.
NOT_A_MOVE, KINGSIDE, QUEENSIDE = range(3)
FILES = np.array([-1, *(0x0101010101010101 << file for file in range(7)), ~0x7F7F7F7F7F7F7F7F])
RANKS = np.array([-1, *(0xFF << 8 * rank for rank in range(7)), -1 << 56])


@kernel
def read_move(word: Text, length: int) -> int:
    """What `word[:length]` says, in any position.

    The word holds letters and digits only: `Nbd7`, `ed5`, `e2e4`, `e8Q`, `OOO`.
    """
    if length < 2:
        return NOT_A_MOVE
    if IS_CASTLING[word[0]]:
        castles = length <= 3 and IS_CASTLING[word[1]] and IS_CASTLING[word[length - 1]]
        return KINGSIDE + length - 2 if castles else NOT_A_MOVE

    promotion = PIECE_TYPES[word[length - 1]]
    length -= promotion != 0
    if length < 2 or promotion in (PAWN, KING):
        return NOT_A_MOVE
    file, rank = word[length - 2] - FILE_A, word[length - 1] - RANK_1
    if not (0 <= file < 8 and 0 <= rank < 8):
        return NOT_A_MOVE

    # A small b is always the file.
    at = int(PIECE_TYPES[word[0]] != 0 and word[0] != FILE_A + 1)
    piece, from_file, from_rank = PIECE_TYPES[word[0]] if at else 0, 0, 0
    if at < length - 2 and 0 <= word[at] - FILE_A < 8:
        from_file, at = word[at] - FILE_A + 1, at + 1
    if at < length - 2 and 0 <= word[at] - RANK_1 < 8:
        from_rank, at = word[at] - RANK_1 + 1, at + 1
    if at != length - 2:
        return NOT_A_MOVE
    if piece <= PAWN and not (from_file and from_rank):
        piece, from_file = PAWN, from_file or file + 1
    return int(8 * rank + file | piece << 6 | promotion << 9 | from_file << 12 | from_rank << 16)


@inline_kernel
def find_move(p: Position, said: int) -> tuple[int, Position]:
    """The one legal move that fits what `read_move` read, or `NO_MOVE`, and the position after."""
    target, piece, promotion = said & 63, said >> 6 & 7, said >> 9 & 7
    allowed = FILES[said >> 12 & 15] & RANKS[said >> 16 & 15]
    if (piece == 0) | (piece == KING) & (said >> 16 != 0):
        piece, castling = _unusual(p, said, allowed)
        if castling != NO_MOVE:
            return castling, play(p, castling)
    movers, occupied = in_reach(p, piece, target) & allowed, p.white | p.black
    # Nearly always one piece is in reach, and the tests of its move need not hold up the next.
    if without_lowest(movers):
        movers = unblocked(movers, target, occupied)
        if without_lowest(movers):
            movers = _unpinned(p, movers, target)
    move = lowest(movers) | target << 6 | promotion << 12
    after = play(p, move)
    promotes = (piece == PAWN) & ((target + 8) & 63 < 16)
    wrong = (movers == 0) | (without_lowest(movers) != 0) | (promotes != (promotion != 0))
    wrong |= (BETWEEN[target, move & 63] & occupied != 0) | in_check(after, p.black_to_move)
    return NO_MOVE if wrong else move, after


@kernel
def _unusual(p: Position, said: int, origin: int) -> tuple[int, int]:
    """For castling, and for moves written as two squares: the piece, and the castling if any."""
    if said <= QUEENSIDE:
        return 0, castling_move(p, said - KINGSIDE) if said != NOT_A_MOVE else NO_MOVE
    for queenside in range(2):
        castling = castling_move(p, queenside)
        if castling == lowest(origin) | (said & 63) << 6 and not said >> 9 & 7:
            return KING, castling
    return said >> 6 & 7 or piece_at(p, lowest(origin)), NO_MOVE


@kernel
def _unpinned(p: Position, movers: int, target: int) -> int:
    free = 0
    while movers:
        free |= is_safe(p, lowest(movers) | target << 6) << lowest(movers)
        movers = without_lowest(movers)
    return free
