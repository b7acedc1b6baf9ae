"""Concepts about threats, room to move, and the phase of the game."""

from functools import partial

import numpy as np

from chessatlas.board.concepts.side import (
    RANKS,
    SQUARES,
    Bits,
    Flags,
    Side,
    concept,
    count,
    squares,
)
from chessatlas.board.position import BETWEEN, BISHOP, REACH, ROOK

tactic, room = partial(concept, group="Tactics"), partial(concept, group="Mobility and space")
phase = partial(concept, group="Phase", sided=False)


@tactic("in check")
def _(us: Side) -> Flags:
    """The king is attacked."""
    return us.king & us.attacked_by(us.them.pieces)


@tactic("pinned piece")
def _(us: Side) -> Flags:
    """A piece or pawn stands alone between its king and an enemy bishop, rook or queen."""
    king, them = count(us.king - 1) & 63, us.them
    lines = REACH.view(np.uint64)[:, king]
    aiming = lines[BISHOP] & (them.bishops | them.queens) | lines[ROOK] & (them.rooks | them.queens)
    shields = np.where(aiming[:, None] & SQUARES, BETWEEN.view(np.uint64)[king], 0)
    alone = count(shields & us.occupied[:, None]) == 1
    return (alone & (shields & us.pieces[:, None] != 0)).any(1)


@tactic("fork")
def _(us: Side) -> Flags:
    """A pawn or a knight attacks two enemy pieces other than pawns."""
    victims = us.attacks_of(us.pawns | us.knights) & (us.them.pieces & ~us.them.pawns)[:, None]
    return (count(victims) >= 2).any(1)


@tactic("hanging piece")
def _(us: Side) -> Flags:
    """A knight, bishop, rook or queen is attacked and not defended."""
    return us.officers & us.attacked_by(us.them.pieces) & ~us.attacked_by(us.pieces)


@tactic("piece attacked by a pawn")
def _(us: Side) -> Flags:
    """An enemy pawn attacks a knight, bishop, rook or queen."""
    return us.officers & us.attacked_by(us.them.pawns)


def _mobility(us: Side) -> Bits:
    return count(us.attacks_of(us.officers) & ~us.pieces[:, None]).sum(1, np.int64)


@room("greater mobility")
def _(us: Side) -> Flags:
    """The knights, bishops, rooks and queen have at least ten more moves than the opponent's."""
    return _mobility(us) >= _mobility(us.them) + 10


@room("space advantage")
def _(us: Side) -> Flags:
    """The pawns guard at least three more squares of the other half than the opponent's do."""
    ours = count(us.attacked_by(us.pawns) >> 32)
    return ours >= count(us.attacked_by(us.them.pawns) << 32) + 3


@room("lead in development")
def _(us: Side) -> Flags:
    """At least two fewer knights and bishops on the back rank than the opponent."""
    return count(us.minors & RANKS[1]) + 2 <= count(us.them.minors & RANKS[8])


def _is_opening(us: Side) -> Flags:
    at_home = us.minors & squares("b1 c1 f1 g1") | us.them.minors & squares("b8 c8 f8 g8")
    return (count(us.officers | us.them.officers) >= 12) & (count(at_home) >= 3)


@phase("opening")
def _(us: Side) -> Flags:
    """Twelve or more pieces besides kings and pawns, and three knights or bishops still at home."""
    return _is_opening(us)


@phase("middlegame")
def _(us: Side) -> Flags:
    """Neither an opening nor an endgame."""
    return (count(us.officers | us.them.officers) > 6) & ~_is_opening(us)


@phase("endgame")
def _(us: Side) -> Flags:
    """At most six pieces besides kings and pawns."""
    return count(us.officers | us.them.officers) <= 6


@phase("queens off")
def _(us: Side) -> Flags:
    """No queen is left."""
    return us.queens | us.them.queens == 0


@phase("rook ending")
def _(us: Side) -> Flags:
    """Both sides have rooks, and no other pieces besides kings and pawns."""
    only_rooks = us.officers | us.them.officers == us.rooks | us.them.rooks
    return only_rooks & (us.rooks != 0) & (us.them.rooks != 0)
