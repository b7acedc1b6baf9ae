"""What happens on each ply of some games, as its mover sees it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chessatlas.board.balance import WORTH, movers_balance
from chessatlas.board.position import (
    KING,
    MAX_MOVES,
    PAWN,
    REACH,
    Position,
    Rows,
    attackers,
    board_hashes,
    from_row,
    in_check,
    legal_moves,
    lowest,
    piece_at,
    play,
    without_lowest,
)
from chessatlas.compiled import kernel
from chessatlas.games.store import Games
from chessatlas.games.table import Indices, Table

Small = NDArray[np.int32]


@dataclass(frozen=True)
class Plies(Table):
    piece: Small
    origin: Small
    target: Small
    victim: Small
    checks: Small
    pawns: Small
    """In base 3, for the 3x3 squares around the target: no pawn, the mover's, the other side's."""
    king_distance: Small
    """From the target to the other side's king."""
    balance: Small
    """Before the move."""
    on_offer: Small
    """The most that the mover could have won by an exchange."""
    gain: Small
    """What the exchange that the move begins would win or lose."""
    threat: Small
    """The most that the mover could win next, if the other side passed."""
    left_hanging: Small
    """The most that the other side can now win by an exchange."""
    choices: Small
    replies: Small
    men: Small
    hashes: Indices
    game: Indices
    number: Indices
    """Of plies played before it."""

    @classmethod
    def of(cls, games: Games) -> "Plies":
        parts, scratch = [], (np.empty(MAX_MOVES, np.int16), np.empty(34, np.int64))
        for first, some in games.slices():
            places = np.arange(some.plies)
            rows, facts = some.positions_before(places), np.empty((15, some.plies), np.int32)
            _fill(rows, some.moves.values, *scratch, facts)
            game, number = some.moves.locate(places)
            parts.append(cls(*facts, board_hashes(some.positions()), first + game, number))  # type: ignore[call-arg]
        return cls.concatenate(parts)


@kernel
def _exchange(p: Position, square: int, victims: Indices) -> int:
    """What the mover wins if each side takes on a square with its cheapest man while it pays."""
    depth, takers = 0, attackers(p, square, p.black_to_move)
    while takers:
        for kind in (p.pawns, p.knights | p.bishops, p.rooks, p.queens):
            takers = takers & kind if takers & kind else takers
        victims[depth] = WORTH[piece_at(p, square)] + 100 * (p.kings >> square & 1)
        p, depth = play(p, lowest(takers) | square << 6), depth + 1
        takers = attackers(p, square, p.black_to_move)
    gain = 0
    for at in range(depth - 1, -1, -1):
        gain = max(0, victims[at] - gain)
    return gain


@kernel
def _best_exchange(p: Position, victims: Indices) -> int:
    prey, best = (p.white if p.black_to_move else p.black) & ~p.kings, 0
    while prey:
        best, prey = max(best, _exchange(p, lowest(prey), victims)), without_lowest(prey)
    return best


@kernel
def _fill(
    rows: Rows, moves: NDArray[np.int16], legal: NDArray[np.int16], victims: Indices, facts: Small
) -> None:
    for ply in range(len(rows)):
        p, move = from_row(rows[ply]), int(moves[ply])
        after, mirror, target = play(p, move), 56 * p.black_to_move, move >> 6 & 63
        theirs = after.white if p.black_to_move else after.black
        piece, victim = piece_at(p, move & 63), piece_at(p, target)
        if piece == PAWN and target == p.en_passant:
            victim = PAWN
        pawns, near = 0, after.pawns & REACH[KING, target]
        while near:
            square, near = lowest(near), without_lowest(near)
            ranks = ((square ^ mirror) >> 3) - ((target ^ mirror) >> 3)
            pawns += (1 + (theirs >> square & 1)) * 3 ** (3 * ranks + square % 8 - target % 8 + 4)
        king, men, count = lowest(after.kings & theirs), p.white | p.black, 0
        while men:
            men, count = without_lowest(men), count + 1
        passed = Position(*after[:8], p.black_to_move, after.castling, -1, 0, 0)
        found = (
            piece,
            (move & 63) ^ mirror,
            target ^ mirror,
            victim,
            int(in_check(after, after.black_to_move)),
            pawns,
            max(abs(king // 8 - target // 8), abs(king % 8 - target % 8)),
            movers_balance(p),
            _best_exchange(p, victims),
            WORTH[victim] - _exchange(after, target, victims),
            _best_exchange(passed, victims),
            _best_exchange(after, victims),
            legal_moves(p, legal),
            legal_moves(after, legal),
            count,
        )
        for column, value in enumerate(found):
            facts[column, ply] = value
