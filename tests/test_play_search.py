"""The tree search, with networks that know nothing."""

import itertools

import chess
import numpy as np
import pytest
from playing import played

from chessatlas.board import leela
from chessatlas.board.objects import to_position_row
from chessatlas.board.position import from_row
from chessatlas.games.positions import Positions
from chessatlas.settings.play import SearchSettings
from chessatlas.studies.play.engine import rollout
from chessatlas.studies.play.engine.search import Search, think

SETTINGS = SearchSettings(batch=8, exploration=1.5)
BLACK_TO_MOVE = 108


def ignorant(board, value=0.0):
    """`value` is what it gives the side to move at the root."""

    def heads(planes):
        same_side = (planes[:, BLACK_TO_MOVE, 0, 0] == 1) == (board.turn == chess.BLACK)
        values = np.where(same_side, value, -value).astype(np.float32)
        return np.zeros((len(planes), len(leela.POLICY_MOVES)), np.float32), values

    return heads


def searched(board, simulations, value=0.0):
    think(search := Search(board, ignorant(board, value), SETTINGS), simulations=simulations)
    assert search.simulations == simulations or search.is_done
    return search


def best(board, simulations, value=0.0):
    return searched(board, simulations, value).lines()[0]


def mates_within(board, moves):
    """By brute force."""

    def wins(move):
        after = board.copy(stack=False)
        after.push(move)
        if after.is_game_over() or moves == 1:
            return after.is_checkmate()
        return is_lost(after, moves - 1)

    return any(map(wins, board.legal_moves))


def is_lost(board, moves):
    def loses(move):
        after = board.copy(stack=False)
        after.push(move)
        return mates_within(after, moves)

    return all(map(loses, board.legal_moves))


@pytest.mark.parametrize(
    ("fen", "mate"),
    [
        ("k7/8/1K6/8/8/8/8/2Q5 w - - 0 1", 1),
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", 2),
        ("kbK5/pp6/RP6/8/8/8/8/8 b - - 1 1", -1),
        ("8/8/8/8/8/1k6/7r/1K6 w - - 0 1", None),
        ("1k6/8/2K5/8/8/8/8/7R b - - 0 1", -2),
    ],
)
def test_mates_are_proven_and_counted(fen, mate):
    line = best(board := chess.Board(fen), 3000)
    assert line.mate == mate
    if mate:
        proven = mates_within if mate > 0 else is_lost
        assert proven(board, abs(mate))
        assert abs(mate) == 1 or not proven(board, abs(mate) - 1)
        assert line.value == np.sign(mate)


def test_it_avoids_stalemate():
    board = chess.Board("k7/8/8/8/8/8/2Q5/K7 w - - 0 1")
    values = {b.move: b.value for b in searched(board, 3000, -0.1).branches(board, [99])}
    assert values["Qc7"] == 0 > values["Qc3"]


def test_it_knows_repetition_and_the_fifty_move_rule():
    twice = played("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1")
    assert best(twice, 3000, value=-0.1).moves == [chess.Move.from_uci("f6g8")]
    assert best(played("Nf3 Nf6 Ng1"), 3000, value=-0.1).value < 0
    last_chance = chess.Board("4k3/8/8/8/8/8/P7/4K3 w - - 99 80")
    assert best(last_chance, 300, value=0.5).moves[0].from_square == chess.A2


def test_leaves_are_shown_with_the_moves_before_them():
    board, shown = played("e4 e6 Nf3 Nf6 Ng1 Ng8 e5 d5"), set()

    def heads(planes):
        shown.update(one.tobytes() for one in planes)
        return ignorant(board)(planes)

    think(Search(board, heads, SETTINGS), simulations=100)
    for move in board.legal_moves:
        board.push(move)
        assert leela.planes(Positions.of(board).history())[0].tobytes() in shown
        board.pop()


@pytest.mark.parametrize("seconds_a_leaf", [0.0004, 0.03])
def test_it_stops_before_the_deadline_however_slow_the_network_is(seconds_a_leaf):
    board, leaves = chess.Board(), itertools.count(1)
    now = 0.0

    def heads(planes):
        nonlocal now
        now = seconds_a_leaf * max(next(leaves) for _ in planes)
        return ignorant(board)(planes)

    think(Search(board, heads, SearchSettings(batch=64)), lambda: 0.5, clock=lambda: now)
    assert 0.4 < now < 0.5


def test_a_search_takes_over_the_branch_that_the_game_went_into():
    board = played("e4 e5")
    earlier = searched(board, 3000)
    (move,) = earlier.branches(board, [1, 1])
    (reply,) = move.next

    def after(moves):
        return Search(played(moves), ignorant(board), SETTINGS, earlier=earlier)

    assert after(f"e3 e6 {move.move}").inherited == after("e4").inherited == 0
    assert after("e4 e5 a3 a6 h3 h6 b3 b6").inherited == 0
    later = after(game := f"e4 e5 {move.move} {reply.move}")
    assert later.inherited == reply.visits > 1
    think(later, simulations=500)
    branches = later.branches(played(game), [99])
    assert sum(branch.visits for branch in branches) == 499
    assert len(branches) == played(game).legal_moves.count()


def test_a_proven_mate_is_played_out_without_another_search():
    board = chess.Board("1k6/8/2K5/8/8/8/8/7R b - - 0 1")
    earlier = searched(board, 3000)
    board.push(earlier.lines()[0].moves[0])
    later = Search(board, None, SETTINGS, earlier=earlier)
    think(later)
    assert later.lines()[0].mate == 2


def test_a_full_tree_ends_the_search():
    think(search := Search(chess.Board(), ignorant(chess.Board()), SETTINGS, megabytes=1))
    assert search.is_done
    assert 1000 < search.simulations < 2000


def test_rollouts_see_that_a_piece_hangs():
    weights = np.zeros(rollout.WEIGHTS, np.float32)
    weights[rollout.CAPTURE : rollout.ESCAPE].reshape(6, 6, 14)[:, 1:] = 20
    room = np.empty(512, np.int16), np.zeros(50, int), 0
    hanging = from_row(to_position_row(chess.Board("4k3/8/8/8/7q/5N2/P7/3K4 w - - 0 1")))
    assert rollout.roll_out(hanging, 0, weights, *room) == pytest.approx(4 / (4 + 4))
    mated = from_row(to_position_row(played("f3 e5 g4 Qh4")))
    assert rollout.roll_out(mated, 4, weights, *room) == -1
