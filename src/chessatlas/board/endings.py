"""How games end, with draws by repetition and by the fifty-move rule taken as claimed."""

import numpy as np
from numpy.typing import NDArray

from chessatlas.board.position import Position, can_take_en_passant, in_check, without_lowest
from chessatlas.compiled import inline_kernel, kernel, wrapping_times

Keys = NDArray[np.int64]

GOING_ON, DRAWN, MATED = range(3)
LIGHT_SQUARES = 0x55AA55AA55AA55AA
_MIXER = 0x2545F4914F6CDD1D


@inline_kernel
def _mix(key: int, value: int) -> int:
    key = wrapping_times(key ^ value, _MIXER)
    return key ^ (key >> 32 & 0xFFFFFFFF)


@kernel
def repetition_key(p: Position) -> int:
    """Equal for positions that the rules count as the same."""
    key = p.black_to_move + 2 * p.castling + 32 * p.en_passant * can_take_en_passant(p)
    for pieces in (0, p.pawns, p.knights, p.bishops, p.rooks, p.queens, p.kings, p.white):
        key = _mix(key, pieces)
    return key


@kernel
def _nobody_can_mate(p: Position) -> bool:
    if p.pawns | p.rooks | p.queens:
        return False
    if p.knights:
        return not without_lowest(p.knights | p.bishops)
    return not p.bishops & LIGHT_SQUARES or not p.bishops & ~LIGHT_SQUARES


@kernel
def ending(p: Position, legal_count: int, keys: Keys, ply: int) -> int:
    """`keys[:ply]` are those of the positions before this one, whose own is put at `ply`."""
    keys[ply], seen = repetition_key(p), 1
    if not legal_count:
        return MATED if in_check(p, p.black_to_move) else DRAWN
    for earlier in range(ply - 4, max(ply - p.halfmoves, 0) - 1, -2):
        seen += keys[earlier] == keys[ply]
    return DRAWN if seen >= 3 or p.halfmoves >= 100 or _nobody_can_mate(p) else GOING_ON
