"""Many games at once between two policies, which draw their moves at random."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from chessatlas.board.endings import GOING_ON, MATED, Keys, ending
from chessatlas.board.planes import Floats
from chessatlas.board.position import MAX_MOVES, Rows, from_row, legal_moves, play, start, to_row
from chessatlas.compiled import kernel
from chessatlas.games.store import Games
from chessatlas.games.table import Indices, Ragged, Table, offsets_of
from chessatlas.studies.play.encoding import Moves, Turns, seen_by_mover

LONGEST_GAME = 240  # Plies. A game that gets this far is a draw.

Policy = Callable[[Turns], Floats]
"""Gives the log-probability of each choice."""


@dataclass(frozen=True)
class Played(Table):
    outcomes: Floats
    """For White."""
    moves: Ragged

    @property
    def games(self) -> Games:
        return Games.of_moves(self.moves)


@kernel
def _advance(
    games: Indices, ply: int, moves: Moves, rows: Rows, keys: Keys, legal: Moves, ends: Indices
) -> None:
    """Plays the games' moves, as their movers see them, and puts them as White would."""
    for game in games:
        p = from_row(rows[game])
        moves[game, ply] = seen_by_mover(moves[game, ply], p.black_to_move)
        p = play(p, int(moves[game, ply]))
        to_row(p, rows[game])
        ends[game] = ending(p, legal_moves(p, legal), keys[game], ply + 1)


def play_games(
    one: Policy, other: Policy, one_is_white: NDArray[np.bool_], rng: np.random.Generator
) -> Played:
    count, legal = len(one_is_white), np.empty(MAX_MOVES, np.int16)
    rows, ends = np.tile(start(), (count, 1)), np.full(count, GOING_ON)
    keys, moves = (
        np.zeros((count, LONGEST_GAME + 1), int),
        np.zeros((count, LONGEST_GAME), np.int16),
    )
    for own in keys:
        ending(start(), 1, own, 0)
    for ply in range(LONGEST_GAME):
        for policy, moves_now in ((one, ply % 2 == 0), (other, ply % 2 == 1)):
            if len(games := np.flatnonzero((ends == GOING_ON) & (one_is_white == moves_now))):
                turns = Turns.of(rows[games])
                drawn = (policy(turns) + rng.gumbel(size=turns.choices.shape)).argmax(1)
                moves[games, ply] = turns.choices[np.arange(len(games)), drawn]
                _advance(games, ply, moves, rows, keys, legal, ends)
    lengths = np.count_nonzero(moves, axis=1)
    outcomes = np.where(ends == MATED, np.where(lengths % 2, 1, -1), 0).astype(np.float32)
    return Played(outcomes, Ragged(moves[moves != 0], offsets_of(lengths)))
