"""Boards as 64 bytes, and as the 8x8x12 planes that networks see.

A board has one code per square, a1 first: 0 for empty, then 1 to 12 for `PNBRQKpnbrqk`.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from chessatlas.errors import UserError

Boards = NDArray[np.uint8]
Floats = NDArray[np.float32]

PIECES = "PNBRQKpnbrqk"
SYMBOLS = "." + PIECES
OTHER_COLOUR = np.array([SYMBOLS.index(symbol) for symbol in SYMBOLS.swapcase()], np.uint8)
FULL_SET = np.array([8, 2, 2, 2, 1, 1] * 2, np.int8)
_ONE_HOT = np.eye(13, 12, k=-1, dtype=np.float32)
_CODES = bytes.maketrans(SYMBOLS.encode(), bytes(range(13)))
_RANK = re.compile(rf"[{SYMBOLS}]{{8}}")
_STRAY = re.compile(r"\.|\d\d")


def to_planes(boards: Boards) -> Floats:
    """(N, 64) boards to (N, 8, 8, 12) planes, indexed `[rank, file, piece]`."""
    return _ONE_HOT.take(boards, axis=0).reshape(-1, 8, 8, 12)


def from_planes(planes: Floats) -> Boards:
    """(..., 12) probabilities to (...) codes: each square's likeliest piece, if above 0.5."""
    return np.where(planes.max(-1) > 0.5, planes.argmax(-1) + 1, 0).astype(np.uint8)


def spelled_out(placement: str) -> str:
    """With a dot for each empty square: `4k3` becomes `....k...`."""
    for gap in range(1, 9):
        placement = placement.replace(str(gap), "." * gap)
    return placement


def with_gaps(spelled: str) -> str:
    """The other way."""
    for gap in range(8, 0, -1):
        spelled = spelled.replace("." * gap, str(gap))
    return spelled


@lru_cache(1 << 16)  # Few distinct ranks make up most boards.
def _is_rank(text: str) -> bool:
    return bool(_RANK.fullmatch(spelled_out(text))) and not _STRAY.search(text)


def is_placement(text: str) -> bool:
    """Whether this is the first field of a FEN."""
    return len(ranks := text.split("/")) == 8 and all(map(_is_rank, ranks))


def from_placements(placements: Iterable[str]) -> Boards:
    """The first fields of FENs, known to be well formed, as (N, 64) boards."""
    text = spelled_out("".join(placements)).replace("/", "")
    codes = np.frombuffer(text.encode().translate(_CODES), np.uint8)
    return codes.reshape(-1, 8, 8)[:, ::-1].reshape(-1, 64).copy()


def from_fens(fens: Iterable[str]) -> Boards:
    """Users' FENs, whole or only the first field, as (N, 64) boards."""
    placements = []
    for fen in [fens] if isinstance(fens, str) else fens:
        placements.append("".join(fen.split()[:1]))
        if not is_placement(placements[-1]):
            raise UserError(f"{fen!r} is not a FEN.")
    return from_placements(placements)


def to_placement(board: Boards) -> str:
    """A board of 64 squares, or a (ranks, files) part of one, in FEN's notation."""
    ranks = board.reshape(8, 8) if board.ndim == 1 else board
    return with_gaps(
        "/".join("".join(SYMBOLS[code] for code in rank) for rank in ranks[::-1].tolist())
    )


def material(boards: Boards) -> NDArray[np.int8]:
    """(N, 64) boards to (N, 12) piece counts."""
    slots = boards + 13 * np.arange(len(boards))[:, None]
    counts = np.bincount(slots.ravel(), minlength=13 * len(boards))
    return counts.reshape(-1, 13)[:, 1:].astype(np.int8)


def swap_colours(boards: Boards) -> Boards:
    """The same positions with the ranks mirrored, and White and Black exchanged."""
    return OTHER_COLOUR[boards.take(np.arange(64) ^ 56, axis=1)]
