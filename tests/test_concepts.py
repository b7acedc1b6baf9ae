import random

import chess
import numpy as np
import pytest
from plain_concepts import PLAIN

from chessatlas.board.concepts.catalogue import Catalogue
from chessatlas.board.planes import from_fens, swap_colours, to_placement
from chessatlas.board.position import to_boards
from chessatlas.errors import UserError
from chessatlas.project import SAMPLE
from helpers import random_board, read

CATALOGUE = Catalogue()


@pytest.fixture(scope="module")
def cases():
    """Real and random boards, among them a few for each concept, and what holds on them."""
    rng, real = random.Random(0), to_boards(read(SAMPLE)[0].positions()[::7])
    real = np.random.default_rng(0).permutation(np.concatenate([real, swap_colours(real)]))
    chosen = np.unique(np.concatenate([np.flatnonzero(c)[:5] for c in CATALOGUE.holds(real).T]))
    wild = from_fens(random_board(rng, plies).fen() for plies in range(20, 170, 2))
    boards = np.concatenate([real[chosen], real[-100:], wild])
    return [chess.Board(to_placement(board)) for board in boards], CATALOGUE.holds(boards)


def test_there_are_sixty_concepts_and_each_has_a_definition_and_an_oracle():
    assert {entry.concept for entry in CATALOGUE.entries} == set(PLAIN)
    assert len(PLAIN) >= 60
    assert all(entry.definition.endswith(".") for entry in CATALOGUE.entries)


@pytest.mark.parametrize("concept", PLAIN)
def test_a_concept_agrees_with_plain_python_chess(concept, cases):
    boards, holds = cases
    for entry, ours in zip(CATALOGUE.entries, holds.T, strict=True):
        if entry.concept == concept:
            seen = [b.mirror() if entry.name.endswith("(Black)") else b for b in boards]
            assert ours.tolist() == [bool(PLAIN[concept](board)) for board in seen], entry.name
            assert 0 < ours.sum() < len(ours)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def broken(:", "cannot be loaded"),
        ("def broken(board): return 1 / 0", "'broken' failed: ZeroDivisionError"),
        ("def passed_pawn(board): return True", "'passed pawn' already"),
    ],
)
def test_a_fault_in_the_users_concepts_is_named(source, words, tmp_path):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(UserError, match=words):
        Catalogue(tmp_path / "mine.py").holds(from_fens([chess.STARTING_FEN]))
