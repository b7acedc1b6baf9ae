from functools import cache

import chess
import numpy as np
import pytest
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import cohen_kappa_score, f1_score, precision_score, recall_score

from chessatlas.analysis.bitsets import pack, unpack
from chessatlas.analysis.squares.bits import SquareBits, spread_over
from chessatlas.analysis.squares.choosing import Chooser
from chessatlas.analysis.squares.descriptions import Term
from chessatlas.analysis.squares.evidence import Evidence
from chessatlas.analysis.squares.examples import ExampleFinder, arrows_of, seen_by_both
from chessatlas.analysis.squares.glossary import glossary
from chessatlas.analysis.squares.layers import SparseFeatures
from chessatlas.analysis.squares.probes import train_probes
from chessatlas.analysis.squares.ranking import agreement, column
from chessatlas.analysis.squares.scoring import score_layer
from chessatlas.analysis.squares.vocabulary import RELATIONS, Truth, all_terms
from chessatlas.analysis.squares.words import in_words
from chessatlas.board.concepts.catalogue import Catalogue
from chessatlas.board.facts.catalogue import FactCatalogue
from chessatlas.games.positions import Positions
from chessatlas.project import SAMPLE
from helpers import read

pytestmark = pytest.mark.xdist_group("facts")
FACTS = FactCatalogue()


@cache
def splits():
    games = read(SAMPLE)[0][:600]
    places = np.random.default_rng(0).choice(games.plies, 3000, replace=False)
    positions = Positions.before(games, places)
    return [Evidence(positions[positions.games % 2 == half], FACTS, Catalogue()) for half in (0, 1)]


@cache
def boards(half):
    return splits()[half].positions.chess_boards()


def free_capture(board, square):
    can_take = board.piece_at(square) and any(board.generate_legal_captures(to_mask=1 << square))
    return can_take and not board.is_attacked_by(not board.turn, square)


def before_enemy_knight(board, square):
    behind = square + (8 if board.turn else -8)
    return 0 <= behind < 64 and board.piece_at(behind) == chess.Piece(chess.KNIGHT, not board.turn)


def own_rook(board, square):
    return board.piece_at(square) == chess.Piece(chess.ROOK, board.turn)


def by_pawn(board, square):
    return board.attackers(board.turn, square) & board.pawns


def castled(board, square):
    return square == board.king(board.turn) and square ^ 56 * (not board.turn) in (6, 7, 14, 15)


@cache
def truly(half, test):
    """For every square, in the mover's frame."""
    return np.array([bool(test(b, s ^ 56 * (not b.turn))) for b in boards(half) for s in range(64)])


FREE, BEFORE, CHANGING, NOISE, DEAD, PAWNS, CASTLED, EVERYWHERE = range(8)


@cache
def planted(half):
    """A layer whose features were built by hand."""
    rng, count = np.random.default_rng(half), 64 * len(boards(half))

    def noise(share):
        return rng.random(count) * (rng.random(count) < share)

    features = [
        truly(half, free_capture) * (1.5 + rng.random(count)) * (rng.random(count) < 0.9)
        + noise(0.01),
        truly(half, before_enemy_knight) * (1 + rng.random(count)),
        truly(half, by_pawn if half else own_rook),
        noise(0.02),
        noise(0),
        truly(half, by_pawn),
        truly(half, castled),
        1 + noise(1),
    ]
    return SparseFeatures("planted", sparse.csc_array(np.float32(features).T), len(features))


@cache
def chooser():
    return Chooser(splits()[0], 0)


@cache
def scored():
    return score_layer(planted(1), chooser().choose(planted(0)), splits()[1])


def test_a_facts_best_feature_is_chosen_on_one_half_and_scored_on_the_other():
    best = scored()[1].facts.best["our rook"]
    assert (best.feature, best.validation_f1) == (CHANGING, 1)
    assert best.f1 == pytest.approx(f1_score(truly(1, own_rook), truly(1, by_pawn)), abs=1e-4)


def test_planted_features_get_their_sentences():
    found, _ = scored()
    assert found[FREE].sentence == "an enemy piece that can be taken and is not defended"
    assert found[BEFORE].sentence == "a square just in front of an enemy knight"
    assert found[BEFORE].f1 == 1
    assert found[FREE].detects == "their hanging piece"


def test_both_halves_of_the_score_are_those_of_the_test_games():
    one = scored()[0][FREE]
    fires = planted(1).firings[:, [FREE]].toarray().ravel() > one.threshold
    holds = unpack(splits()[1].truth.of_sentence(one.terms), len(fires))
    assert one.precision == pytest.approx(precision_score(holds, fires), abs=1e-4)
    assert one.recall == pytest.approx(recall_score(holds, fires), abs=1e-4)
    assert 0.8 < one.recall < 0.95 < one.precision
    found = agreement(np.flatnonzero(fires), pack(holds))
    assert found.kappa == pytest.approx(cohen_kappa_score(holds, fires))


def test_what_fails_on_test_games_or_by_chance_is_unexplained():
    found, layer = scored()
    assert {found[f].sentence for f in (CHANGING, NOISE, DEAD, EVERYWHERE)} == {"unexplained"}
    assert not found[DEAD].live
    assert (layer.features, layer.live, layer.explained) == (8, 7, 4)


def test_a_derived_fact_is_needed_only_where_piece_places_cannot_say_it():
    found, layer = scored()
    assert found[PAWNS].f1 == 1
    assert not found[PAWNS].needs_rules
    assert layer.good_sentences == [found[FREE].sentence]


def test_a_sentence_names_the_piece_that_always_stands_there():
    def firings(half):
        holds = splits()[half].truth.of_sentence(
            (Term("our undeveloped piece"), Term("b-file"), Term("opening"))
        )
        values = np.float32(unpack(holds, 64 * len(holds)))
        return SparseFeatures("planted", sparse.csc_array(values[:, None]), 1)

    (found,), _ = score_layer(firings(1), chooser().choose(firings(0)), splits()[1])
    assert found.sentence.startswith("our knight ")
    assert found.f1 > 0.95


def test_whole_board_concepts_are_the_movers():
    found, layer = scored()
    assert (found[CASTLED].label.concept, found[CASTLED].label.f1) == ("castled short (ours)", 1)
    assert layer.concepts.best["castled short (ours)"].feature == CASTLED
    assert found[NOISE].label is None


def test_examples_are_on_the_real_board_and_show_what_they_claim():
    finder = ExampleFinder(splits()[1])
    found = finder.examples(column(planted(1).firings, FREE), scored()[0][FREE])
    shown, turns = finder.positions(), set()
    everything = [*found.strongest, *found.weaker, *found.false, *found.missed]
    assert len({shown[one.position].position.game for one in everything}) == len(everything)
    assert found.missed
    for example in everything:
        board = chess.Board(shown[example.position].earlier)
        for move in shown[example.position].moves:
            board.push_uci(move)
        assert board.board_fen() == shown[example.position].position.placement
        square = chess.parse_square(example.square)
        attackers = board.attackers(board.turn, square)
        hangs = board.color_at(square) == (not board.turn) and bool(attackers)
        assert example.agrees == (hangs and not board.attackers(not board.turn, square))
        if example.agrees:
            assert example.arrows == "".join(chess.Move(one, square).uci() for one in attackers)
        turns.add(board.turn)
    assert turns == {chess.WHITE, chess.BLACK}
    assert all(one.agrees and one.square in one.lit for one in found.strongest)
    assert all(one.value <= scored()[0][FREE].threshold for one in found.missed)


@pytest.mark.parametrize(
    ("fen", "fact", "square", "arrows"),
    [
        ("4k3/8/2n5/1B6/8/8/8/4K3 w - - 0 1", "their pinned piece", "c6", "b5e8"),
        ("4k3/8/2n5/1B6/8/8/8/4K3 b - - 0 1", "our pinned piece", "c6", "b5e8"),
        ("4k3/8/2n5/1B6/8/8/8/4K3 b - - 0 1", "their pinning piece", "b5", "b5e8"),
        ("4k3/8/8/8/1n6/8/8/R3K3 b - - 0 1", "our knight fork", "c2", "b4c2c2a1c2e1"),
        ("4k3/8/8/8/8/8/8/R3K3 w - - 0 1", "our line check", "a8", "a1a8a8e8"),
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "our castling square", "g1", "e1g1"),
        ("4k3/8/8/8/8/8/4P3/4K3 w - - 0 1", "our pawn's target", "e4", "e2e4"),
    ],
)
def test_arrows(fen, fact, square, arrows):
    board = chess.Board(fen)
    found = arrows_of([(FACTS[fact], chess.parse_square(square))], seen_by_both(board), board.turn)
    assert sorted(zip(*[iter(found)] * 4, strict=True)) == sorted(
        zip(*[iter(arrows)] * 4, strict=True)
    )


@pytest.mark.parametrize(
    ("fact", "relation", "squares"),
    [
        ("our knight", "+1 +0", "b3"),
        ("their knight", "+1 +0", "h5"),
        ("their knight", "-2 -1", "g8"),
        ("our knight", "+1 +2", "d3"),
        ("their knight", "diagonally in front", "g5"),
        ("our knight", "diagonally behind", "a1 c1"),
        ("our knight", "knight's move", "a4 c4 d3 d1"),
        ("their knight", "beside", "g6"),
        ("their knight", "down the file", "h7 h8"),
        ("their knight", "diagonal", "g7 f8 g5 f4 e3 d2 c1"),
        ("their queen", "somewhere", ""),
    ],
)
def test_nearby_squares_follow_the_way_that_the_landmark_faces(fact, relation, squares):
    history = Positions.of("4k3/8/7n/8/8/8/1N6/4K3 w - - 0 1").history()
    truth = Truth(FACTS, FACTS.holds(history).T)
    (bits,) = truth.of_term(Term(fact, relation))
    for square in chess.SquareSet(int(bits)):
        knight = chess.B2 if fact == "our knight" else chess.H6
        assert truth.landmarks(Term(fact, relation), square) == [knight]
    assert set(map(chess.square_name, chess.SquareSet(int(bits)))) == set(squares.split())


def terms(text):
    return [
        Term(*part.removeprefix("not ").split(" @"), denied=part.startswith("not "))
        for part in text.split("; ")
    ]


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (
            "our capture; not covered by them",
            "an enemy piece that can be taken and is not defended",
        ),
        (
            "our capture; their hanging piece",
            "an enemy piece that can be taken and is not defended",
        ),
        ("their last capture @next to", "a square next to the square where they just captured"),
        ("our knight; covered by their pawn", "our knight that is attacked by their pawn"),
        ("our pawn; covered by our pawn", "our pawn that is defended by our pawn"),
        ("their queen; our knight's target", "the enemy queen that our knight can take"),
        (
            "our hanging piece; not our pawn",
            "a piece of ours (not a pawn) that is attacked and undefended",
        ),
        (
            "their rook; we outnumber them",
            "an enemy rook that is attacked more often than defended",
        ),
        ("our pawn; e-file; fourth rank; opening", "our pawn on e4 (e5 for Black), in the opening"),
        ("our bishop or queen; not our major piece", "our bishop"),
        (
            "centre; not our major piece; not their piece",
            "a square in the centre, unless our rook or queen or an enemy piece stands on it",
        ),
        ("centre; not our pawn", "a square in the centre, unless our pawn stands on it"),
        (
            "centre; not our pinned piece",
            "a square in the centre, but not a piece of ours that is pinned to its king",
        ),
        ("our king; not their queen @somewhere", "our king, when they have no queen"),
        ("their king; not our pawn @near", "the enemy king not within two steps of our pawn"),
        ("centre; d-file; not our half", "the square d5 (d4 for Black)"),
        ("a-file; first rank", "the square a1 (a8 for Black)"),
        (
            "we are ahead; queens off",
            "a square, when we are ahead in material and the queens are off",
        ),
        ("their mate", "a square where they can give mate"),
    ],
)
def test_words(given, words):
    assert in_words(terms(given), FACTS) == words


def test_every_term_and_its_denial_has_words_of_its_own():
    every = [Term(t.fact, t.relation, denied) for t in all_terms(FACTS) for denied in (False, True)]
    said = [in_words([term], FACTS) for term in every]
    assert not [words for words in said if set(words) & set("[|]{}")]
    assert all(one != other for one, other in zip(said[::2], said[1::2], strict=True))
    assert len({relation.words for relation in RELATIONS.values()}) == len(RELATIONS)


def test_a_spread_has_distinct_squares_on_which_it_holds():
    flags = np.random.default_rng(0).random(6400) < 0.3
    squares, size = spread_over(pack(flags), 200)
    assert size == flags.sum()
    assert len(set(squares)) == 200
    assert flags[squares].all()
    assert (spread_over(pack(flags), 5000)[0] == np.flatnonzero(flags)).all()


def test_probes_are_as_good_as_scikit_learns_logistic_regression():
    rng = np.random.default_rng(0)
    inputs = np.float32(rng.normal(size=(2, 12_800, 10)) * np.geomspace(0.1, 30, 10) + 5)
    signal = (
        (inputs[..., 0] - 5) * 10 + (inputs[..., 9] - 5) / 30 + rng.normal(size=(2, 12_800)) / 2
    )
    truths = np.stack([signal > 0, signal > 3, rng.random(signal.shape) < 0.05, signal > 99], 1)
    found = train_probes(inputs[0], SquareBits(pack(truths[0])), 0).f1(inputs[1], pack(truths[1]))
    for fact in (0, 1):
        model = LogisticRegression(C=1e4, max_iter=1000).fit(inputs[0], truths[0, fact])
        expected = f1_score(truths[1, fact], model.predict(inputs[1]))
        assert found[fact] == pytest.approx(expected, abs=0.03)
    assert found[2] < 0.15
    assert found[3] == 0


def test_the_glossary_has_a_board_of_its_own_for_each_fact(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import chess\n\ndef royal_square(board):\n    'A king.'\n    return board.kings\n"
    )
    entries = {
        one.name: one for one in glossary(FactCatalogue.with_file(tmp_path / "mine.py")).entries
    }
    assert [name for name, one in entries.items() if not one.example] == []
    assert len({one.example.fen for one in entries.values()}) == len(FACTS.facts) + 1
    mine, pinned = entries["royal square"], entries["their pinned piece"].example
    kings = chess.SquareSet(chess.Board(mine.example.fen).kings)
    assert (mine.definition, mine.example.squares) == (
        "A king.",
        list(map(chess.square_name, kings)),
    )
    assert chess.Board(pinned.fen).is_pinned(chess.BLACK, chess.parse_square(pinned.squares[0]))
