"""The ways of choosing a move."""

import time
from collections.abc import Callable

import chess
import numpy as np

from chessatlas.board.moves import to_move
from chessatlas.board.objects import to_position_row
from chessatlas.board.planes import Floats
from chessatlas.networks.network import Network
from chessatlas.settings.play import SearchSettings
from chessatlas.studies.play.engine.rollout import rollout_move
from chessatlas.studies.play.engine.search import Heads, Search, think

Player = Callable[[chess.Board], chess.Move]


def random_mover(rng: np.random.Generator) -> Player:
    return lambda board: (moves := list(board.legal_moves))[rng.integers(len(moves))]


def rollout_player(weights: Floats) -> Player:
    return lambda board: to_move(rollout_move(to_position_row(board), weights))


def policy_player(network: Network, rng: np.random.Generator | None = None) -> Player:
    """Plays its first choice, or with `rng` draws a move by its probability."""

    def choose(board: chess.Board) -> chess.Move:
        judged = network.judge(board)
        luck = rng.exponential(size=judged.moves.shape) if rng else 1
        return to_move(int(judged.moves[0, (judged.probabilities / luck).argmax()]))

    return choose


def warm_up(heads: Heads, settings: SearchSettings, rollout: Floats | None) -> None:
    """Compiles all that a search needs, which would otherwise cost its first move seconds."""
    think(search := Search(chess.Board(), heads, settings, rollout), simulations=8)
    search.lines()


def search_player(
    heads: Heads, settings: SearchSettings, rollout: Floats | None, seconds: float
) -> Player:
    warm_up(heads, settings, rollout)
    search = None

    def choose(board: chess.Board) -> chess.Move:
        nonlocal search
        deadline = time.perf_counter() + seconds
        think(search := Search(board, heads, settings, rollout, earlier=search), lambda: deadline)
        return search.lines()[0].moves[0]

    return choose
