"""Lines that leave stored games."""

import numpy as np

from chessatlas.games.store import Games
from chessatlas.games.table import Indices, Ragged


def branch_off(source: Games, places: Indices, moves: Ragged) -> tuple[Games, Indices]:
    """Games that go on with `moves` in the place of some plies, and where in them those are."""
    games, _ = source.moves.locate(places)
    before = Ragged.gather(source.moves.values, source.moves.offsets[games], places)
    both = Ragged.concatenate([before, moves])
    in_turn = both[np.arange(len(both)).reshape(2, -1).T.ravel()]
    joined = Ragged(in_turn.values, in_turn.offsets[::2].copy())
    return Games.of_moves(joined), in_turn.places(np.arange(1, len(both), 2))
