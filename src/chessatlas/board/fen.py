"""Reading and writing FENs in bulk."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from chessatlas.board.legality import ALL_RIGHTS, drop_false_rights, to_rows
from chessatlas.board.planes import from_fens
from chessatlas.board.position import (
    NO_SQUARE,
    TURN,
    Rows,
    can_take_en_passant,
    from_row,
    lowest,
    piece_at,
    without_lowest,
)
from chessatlas.board.san import FILE_A, RANK_1, Text
from chessatlas.compiled import kernel
from chessatlas.errors import UserError

LONGEST_FEN = 128
SYMBOLS = np.frombuffer(b".PNBRQKpnbrqk", np.uint8)
CASTLING = np.frombuffer(b"KQkq", np.uint8)
SPACE, SLASH, DASH, ZERO, WHITE, BLACK, NEWLINE = b" /-0wb\n"
# What follows the pieces. It may end early, or go on as an EPD does.
_STATE = re.compile(
    r"\s*\S+(?:\s+([wb])(?:\s+([KQkq]{1,4}|-)(?:\s+([a-h][36]|-)"
    r"(?:\s+(\d{1,6})(?:\s+(\d{1,6}))?\b)?(?:[\s,;].*)?)?)?)?\s*",
    re.S,
)


@kernel
def _put(text: Text, at: int, character: int) -> int:
    text[at] = character
    return at + 1


@kernel
def _put_number(text: Text, at: int, number: int) -> int:
    unit = 1
    while unit * 10 <= number:
        unit *= 10
    while unit:
        at = _put(text, at, ZERO + number // unit % 10)
        unit //= 10
    return at


@kernel
def _write_fens(rows: Rows, text: Text) -> int:
    at = 0
    for row in rows:
        p = from_row(row)
        for rank in range(7, -1, -1):
            pieces, file = (p.white | p.black) >> 8 * rank & 0xFF, 0
            while True:
                following = lowest(pieces | 0x100)
                text[at] = ZERO + following - file
                at += following > file
                if not pieces:
                    break
                square = 8 * rank + following
                at = _put(text, at, SYMBOLS[piece_at(p, square) + 6 * (p.black >> square & 1)])
                pieces, file = without_lowest(pieces), following + 1
            at = _put(text, at, SLASH if rank else SPACE)
        at = _put(text, _put(text, at, BLACK if p.black_to_move else WHITE), SPACE)
        for right in range(4):
            if p.castling >> right & 1:
                at = _put(text, at, CASTLING[right])
        at = _put(text, at if p.castling else _put(text, at, DASH), SPACE)
        if can_take_en_passant(p):
            at = _put(text, _put(text, at, FILE_A + p.en_passant % 8), RANK_1 + p.en_passant // 8)
        else:
            at = _put(text, at, DASH)
        at = _put_number(text, _put(text, at, SPACE), p.halfmoves)
        at = _put_number(text, _put(text, at, SPACE), p.fullmoves)
        at = _put(text, at, NEWLINE)
    return at


def to_fens(rows: Rows) -> list[bytes]:
    """(N, 13) positions as FENs. Like python-chess, shows en passant only where it is legal."""
    text = np.empty(LONGEST_FEN * len(rows), np.uint8)
    return text[: _write_fens(rows, text)].tobytes().splitlines()


def read_fens(fens: Sequence[str]) -> Rows:
    """Users' FENs. A missing turn is White's, and missing rights are those the board allows."""
    rows = to_rows(boards := from_fens(fens))
    rows[:, TURN:] = np.array(list(map(_read_state, fens)), np.int64).reshape(-1, 5)
    drop_false_rights(rows, boards)
    return rows


def _read_state(fen: str) -> tuple[int, ...]:
    if not (found := _STATE.fullmatch(fen)):
        raise UserError(
            f"{fen!r} is not a FEN: the pieces should be followed by the likes of `w KQkq - 0 1`."
        )
    return read_state(*found.groups(""))


@lru_cache(1 << 16)
def read_state(turn: str, rights: str, square: str, clock: str, number: str) -> tuple[int, ...]:
    """A FEN's last five fields, any of which may be empty, as those of a `Position`."""
    castling = sum(1 << bit for bit, right in enumerate("KQkq") if right in rights)
    passed = ord(square[0]) - FILE_A + 8 * int(square[1]) - 8 if len(square) == 2 else NO_SQUARE
    counts = abs(int(clock or 0)), max(int(number or 1), 1)
    return turn == "b", castling if rights else ALL_RIGHTS, passed, *counts
