import itertools
import random

import chess
import numpy as np
import pytest

from chessatlas.board import planes
from chessatlas.board.position import (
    MAX_MOVES,
    NO_MOVE,
    Position,
    has_equal_material,
    legal_moves,
    play,
    to_boards,
)
from chessatlas.board.san import find_move, read_move
from chessatlas.errors import UserError
from helpers import random_board

TRICKY = [
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "8/8/8/K1pP3r/8/8/8/7k w - c6 0 1",  # En passant would expose the king.
    "4k3/8/8/8/8/8/5r2/R3K2R w KQ - 0 1",  # Castling through check.
    "4k3/4r3/8/8/8/1N6/4N3/4K3 w - - 0 1",  # A pin leaves Nd4 with one meaning.
    "1n2k3/P1P5/8/8/Q2Q4/8/Q7/4K3 w - - 0 1",
]


def to_position(board):
    sets = [board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings]
    sets += [board.occupied_co[chess.WHITE], board.occupied_co[chess.BLACK]]
    rights = sum(1 << "KQkq".index(right) for right in board.castling_xfen().strip("-"))
    en_passant = -1 if board.ep_square is None else board.ep_square
    state = int(not board.turn), rights, en_passant, board.halfmove_clock, board.fullmove_number
    return Position(*np.array(sets, np.uint64).view(np.int64).tolist(), *state)


def perft(position, depth):
    moves = np.empty(MAX_MOVES, np.int16)
    count = legal_moves(position, moves)
    if depth == 1:
        return count
    return sum(perft(play(position, move), depth - 1) for move in moves[:count].tolist())


@pytest.mark.parametrize(
    ("fen", "depth", "nodes"),
    [
        (chess.STARTING_FEN, 4, 197281),
        (TRICKY[0], 3, 97862),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 4, 43238),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 3, 9467),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 3, 62379),
    ],
)
def test_standard_perft_counts(fen, depth, nodes):
    assert perft(to_position(chess.Board(fen)), depth) == nodes


def boards():
    rng = random.Random(0)
    tricky = [chess.Board(fen) for fen in TRICKY]
    return tricky + [b.mirror() for b in tricky] + [random_board(rng, n) for n in range(9, 99, 9)]


@pytest.mark.parametrize("board", boards(), ids=chess.Board.fen)
def test_every_written_move_is_read_or_refused_as_python_chess_does(board):
    hints = ["", *"abcdefgh", *"1458"]
    written = ["".join(parts) for parts in itertools.product("NBRQK", hints, chess.SQUARE_NAMES)]
    pawns = itertools.product(["", *"abcdefgh"], chess.SQUARE_NAMES, ["", "Q", "N", "K"])
    position, accepted = to_position(board), 0
    for san in [*written, *map("".join, pawns), "O-O", "O-O-O"]:
        try:
            move = board.parse_san(san)
            expected = move.from_square | move.to_square << 6 | (move.promotion or 0) << 12
        except ValueError:
            expected = NO_MOVE
        word = np.frombuffer(san.replace("-", "").encode(), np.uint8).copy()
        assert find_move(position, read_move(word, len(word)))[0] == expected, san
        accepted += expected != NO_MOVE
    assert accepted or board.is_game_over()


def test_boards_planes_and_material_agree_with_python_chess():
    for board in boards():
        rows = np.array([to_position(board)])
        codes = to_boards(rows)
        assert (codes == planes.from_fens([board.fen()])).all()
        assert planes.to_placement(codes[0]) == board.board_fen()
        bits = planes.to_planes(codes)[0]
        assert {
            (8 * rank + file, "PNBRQKpnbrqk"[piece]) for rank, file, piece in np.argwhere(bits)
        } == {(square, piece.symbol()) for square, piece in board.piece_map().items()}
        white, black = (
            sorted(
                p.symbol().upper().replace("B", "N")
                for p in board.piece_map().values()
                if p.color == side
            )
            for side in chess.COLORS
        )
        assert has_equal_material(rows)[0] == (white == black)


def test_one_half_rounds_to_an_empty_square():
    outputs = np.zeros((2, 12), np.float32)
    outputs[:, 3] = 0.5, 0.51
    assert planes.from_planes(outputs).tolist() == [0, 4]


@pytest.mark.parametrize(
    "fen", ["", "hello", "8/8/8/8/8/8/8", "9/8/8/8/8/8/8/7", "44/8/8/8/8/8/8/8"]
)
def test_a_bad_fen_is_named(fen):
    with pytest.raises(UserError, match="is not a FEN"):
        planes.from_fens([fen])
