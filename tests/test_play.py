"""What the play chapter learns from, and how."""

import random
from dataclasses import replace

import chess
import keras
import numpy as np
import pytest
from playing import played, verdict

from chessatlas.analysis.records import read_record
from chessatlas.board import leela
from chessatlas.board.endings import ending
from chessatlas.board.moves import from_move, to_move
from chessatlas.board.objects import to_position_row
from chessatlas.board.position import from_row
from chessatlas.games.positions import Positions
from chessatlas.games.sampling import plies_of_each
from chessatlas.games.scores import MATE, NO_SCORE
from chessatlas.games.scoring.engine import Engine
from chessatlas.games.store import STORED_TAGS
from chessatlas.games.table import Ragged, offsets_of
from chessatlas.models.layout import Layout
from chessatlas.networks.judgements import Judgements
from chessatlas.networks.network import load_network
from chessatlas.settings.play import PolicySettings
from chessatlas.studies.play.branches import branch_off
from chessatlas.studies.play.detours import Detours, take_detours
from chessatlas.studies.play.growth import Growth
from chessatlas.studies.play.masters import Masters
from chessatlas.studies.play.records import Matching, Supervised
from chessatlas.studies.play.training.deepchess import quiet_positions
from chessatlas.studies.play.training.lookahead import worth
from chessatlas.studies.play.training.network import new_network, on_turns, predict
from chessatlas.studies.play.training.reinforcement import hindsight, improved
from chessatlas.studies.play.training.self_play import LONGEST_GAME, Played, play_games
from chessatlas.studies.play.training.supervised import Imitation, examples_of
from chessatlas.studies.play.training.turns import NO_CHOICE, Turns
from chessatlas.studies.play.twins import has_twin
from helpers import STOCKFISH, games_of, needs_stockfish, random_board


def tagged(boards, *tags):
    """Each of the tags is White, Black and the result."""
    games = games_of(boards)
    order = [STORED_TAGS.index(tag) for tag in ("White", "Black", "Result")]
    rows = []
    for own in tags:
        values = dict(zip(order, own, strict=True))
        rows.append(
            b"".join(values.get(at, "").encode() + b"\xff" for at in range(len(STORED_TAGS)))
        )
    offsets = offsets_of(np.array(list(map(len, rows))))
    return replace(games, tags=Ragged(np.frombuffer(b"".join(rows), np.uint8).copy(), offsets))


def test_logits_that_drift_together_cost_something():
    def loss(offset):
        objective = Imitation(lambda _: (np.full((1, 9), offset, "f4"), np.zeros(1, "f4")))
        return float(objective.call((None, np.zeros(1), np.zeros(1, "f4"), np.ones((1, 2), "f4"))))

    assert loss(0) == pytest.approx(np.log(9), abs=0.01)
    assert loss(100) > loss(0) + 0.5


def test_training_feeds_the_network_what_everything_else_does():
    size = PolicySettings(width=8, blocks=1)
    network, rng = (
        new_network(size, 4, Layout.parse("3x3-4|relu_sigmoid"), 0),
        np.random.default_rng(0),
    )
    network.set_weights([rng.normal(0, 0.2, weights.shape) for weights in network.get_weights()])
    boards = [random_board(random.Random(seed), 7 * seed) for seed in range(20)]
    positions = Positions.of([*boards, played("Nf3 Nf6 Ng1 Ng8 " * 4)])
    logits, values = network.predict_on_batch(leela.planes(positions.history()))
    expected, turns = (
        Judgements.of(positions.rows, logits, values[:, 0]),
        Turns.of(positions.history()),
    )
    found, found_values = predict(on_turns(network), turns.planes, turns.choices, batch=8)
    widest = expected.moves.shape[1]
    np.testing.assert_array_equal(turns.moves[:, :widest], expected.moves)
    np.testing.assert_allclose(np.exp(found[:, :widest]), expected.probabilities, atol=1e-5)
    np.testing.assert_allclose(found_values, expected.values, atol=1e-5)
    assert expected.values.std() > 1e-3


def test_every_batch_has_one_size():
    sizes = set()

    class Doubler:
        def predict_on_batch(self, inputs):
            sizes.add(len(inputs[0]))
            return 2 * inputs[0]

    for count in (1, 7, 8, 21):
        assert predict(Doubler(), np.arange(count), batch=8).tolist() == [*range(0, 2 * count, 2)]
    assert sizes == {8}


def test_the_move_played_is_the_first_choice():
    board = random_board(random.Random(3), 60)
    turns, replay = Turns.at(games_of([board]), np.arange(board.ply())), chess.Board()
    for moves, choices, move in zip(turns.moves, turns.choices, board.move_stack, strict=True):
        listed = list(map(to_move, moves[choices != NO_CHOICE].tolist()))
        assert listed[0] == move
        assert sorted(listed, key=str) == sorted(replay.legal_moves, key=str)
        replay.push(move)


def test_examples_have_the_movers_outcome_or_the_engines_score():
    boards = [played("f3 e5 g4 Qh4"), played("d4 d5")]
    games = tagged(boards, ("A", "B", "0-1"), ("A", "B", "*"))

    def ragged(*values):
        return Ragged(np.array(values, np.int16), np.array([0, len(values)]))

    c5, c4, e5 = (from_move(chess.Move.from_uci(uci)) for uci in ("c7c5", "c2c4", "e7e5"))
    detour = Detours(np.array([5]), ragged(c5, c4), ragged(e5, c4), ragged(-400, 0))
    found = examples_of(Masters(games, np.zeros(2, np.int8)), detour, 100, 0)
    few = examples_of(Masters(games, np.zeros(2, np.int8)), detour, 4, 0)
    assert (len(few), (few.weights[:, 0] < 1).sum()) == (4, 1)
    assert found.values.tolist() == pytest.approx([-1, 1, -1, 1, 0, 0, np.tanh(-1), 0])
    assert (found.weights[:, 1] > 0).tolist() == [True] * 4 + [False] * 2 + [True] * 2
    seen = [to_move(move).uci() for move in leela.POLICY_MOVES[found.moves].tolist()]
    assert seen == ["f2f3", "e2e4", "g2g4", "d1h5", "d2d4", "d2d4", "e2e4", "c2c4"]
    np.testing.assert_array_equal(
        found.planes[-1], Turns.of(Positions.of(played("d4 c5")).history()).planes[0]
    )


def test_a_score_takes_the_place_of_the_outcome():
    games = tagged([played("f3 e5 g4 Qh4"), played("d4 d5")], ("A", "B", "0-1"), ("A", "B", "1-0"))
    games = games.with_scores(np.int16([-100, NO_SCORE, 1 - MATE, -MATE, 40, 30]))
    found = examples_of(Masters(games, np.zeros(2, np.int8)), Detours.none(), 100, 0)
    # A score is of the position after its move, and for White.
    assert found.values.tolist() == pytest.approx([-1, np.tanh(0.25), -1, 1, 1, np.tanh(-0.1)])
    assert (found.weights[:, 1] > 1).tolist() == [False, True, False, True, False, True]


@needs_stockfish
def test_detours_are_legal_and_the_advice_is_the_movers():
    games = games_of(
        [played("f3 e5 g4 Qh4"), played("e4 f6 d4 g5 Qh5"), played("e4 e5 Qh5 Nf6 a3")]
    )
    with Engine(STOCKFISH, 3) as engine:
        detours = take_detours(games, 60, engine, np.random.default_rng(0))
    lines, places = branch_off(games, detours.places, detours.moves)
    boards, mates = Positions.before(lines, places).chess_boards(), set()
    for board, move, advice, value in zip(
        boards,
        detours.moves.values.tolist(),
        detours.advice.values.tolist(),
        detours.values,
        strict=True,
    ):
        assert board.is_legal(to_move(move))
        assert board.is_legal(to_move(advice))
        board.push(to_move(advice))
        if board.is_checkmate():
            assert value == 1
            mates.add(board.turn)
    assert mates == {chess.WHITE, chess.BLACK}
    assert 0.1 < (detours.moves.values != detours.advice.values).mean() < 0.35


def test_other_copies_of_a_held_out_game_are_found():
    held_out, other = (random_board(random.Random(seed), 80) for seed in (1, 2))

    def branch(board, plies, more):
        """The same game up to a point."""
        board, rng = board.copy(), random.Random(plies)
        while board.ply() > plies:
            board.pop()
        for _ in range(more):
            board.push(rng.choice(list(board.legal_moves)))
        return board

    copies = [branch(held_out, 76, 6), branch(held_out, 40, 0), branch(held_out, 20, 60)]
    strangers = [branch(held_out, 20, 60), branch(held_out, 5, 50), other]
    names = [("?", "?"), ("X", "Y"), ("Kortchnoi, V", "Tal"), ("X", "Y")]
    names += [("Korchnoi", "Tal")] * 2
    games = tagged(copies + strangers, *((*pair, "*") for pair in names))
    found = has_twin(games, tagged([held_out], ("Korchnoi, Viktor", "Tal, M", "*")))
    assert found.tolist() == [True] * 3 + [False] * 3


def test_endings_agree_with_python_chess():
    rng, seen = random.Random(0), set()
    starts = [
        "4k3/8/8/8/8/8/8/R3K2R w KQ - 80 1",
        "k7/8/1K6/8/8/8/8/2Q5 w - - 0 1",
        "kb6/8/8/2p5/8/8/1P6/KBN5 w - - 0 1",
    ]
    for game in range(150):
        board, keys = chess.Board(starts[game % 3]), np.zeros(400, int)
        for ply in range(400):
            moves = list(board.legal_moves)
            assert ending(from_row(to_position_row(board)), len(moves), keys, ply) == verdict(board)
            if verdict(board):
                seen.add(board.outcome(claim_draw=True).termination)
                break
            back = [m for m in moves if ply > 1 and m.to_square == board.move_stack[-2].from_square]
            board.push(rng.choice(back if back and game % 2 and rng.random() < 0.6 else moves))
    assert len(seen) == 5


def test_self_play_games_are_legal_and_end_when_they_should():
    def policy(turns):
        return np.where(turns.choices == NO_CHOICE, -1e9, 0)

    games = play_games(policy, policy, np.arange(40) % 2 == 0, np.random.default_rng(0))
    for game, outcome in enumerate(games.outcomes):
        board = chess.Board()
        for move in map(to_move, games.moves.row(game).tolist()):
            assert board.is_legal(move)
            assert not verdict(board)
            board.push(move)
        assert verdict(board) or board.ply() == LONGEST_GAME
        assert outcome == {"1-0": 1, "0-1": -1}.get(board.result(), 0)
    assert games.outcomes.any()


def test_hindsight():
    fools = Played(np.float32([-1]), games_of([played("f3 e5 g4 Qh4")]).moves)
    assert hindsight(fools, np.zeros(4), trace=1).tolist() == [-1, 1, -1, 0]
    assert hindsight(fools, np.zeros(4), trace=0.25).tolist() == [-0.125, 0.25, -0.5, 0]
    # A value that sees the mate coming has promised it, from the move that allowed it.
    assert hindsight(fools, np.float32([0, 0, 0, 1]), trace=1).tolist() == [-1, 1, 0, 0]


def test_a_move_is_worth_what_it_leads_to():
    stalemate = "e3 a5 Qh5 Ra6 Qxa5 h5 h4 Rah6 Qxc7 f6 Qxd7 Kf7 Qxb7 Qd3 Qxb8 Qh7 Qxc8 Kg6 a3"
    games = games_of([played("f3 e5 g4 a6"), played("Nf3 Nf6 Ng1 a6"), played(stalemate)])
    tried = {"d8h4": (3, 1), "a7a5": (3, -0.5), "f6g8": (7, 0), "b8c6": (7, -0.49), "c8e6": (26, 0)}
    places, expected = zip(*tried.values(), strict=True)
    moves = np.int16([from_move(chess.Move.from_uci(uci)) for uci in tried])
    found = worth(games, np.array(places), moves, lambda planes: np.full(len(planes), 0.5))
    assert found.tolist() == pytest.approx(expected)


def test_a_move_that_leaves_too_little_to_mate_is_worth_a_draw():
    boards = (random_board(random.Random(seed), 400) for seed in range(100))
    board = next(board for board in boards if board.is_insufficient_material())
    while board.is_insufficient_material():
        last = board.pop()
    board.push(last)
    games = games_of([board])
    places = np.array([games.plies - 1])
    found = worth(games, places, games.moves.values[places], lambda at: np.full(len(at), 0.5))
    assert found.tolist() == [0]


def test_the_policy_moves_towards_what_is_worth_more_than_its_average():
    priors = np.tile(np.float32([0.5, 0.3, 0.2]), (3, 1))
    worths = np.float32([[0.4, 0.4, np.nan], [0, 0.1, np.nan], [-1, 1, 1]])
    level, tilted, blunder = improved(np.log(priors), worths)
    assert level.tolist() == pytest.approx(priors[0])
    gains = tilted / priors[0]
    assert gains[0] < gains[2] < gains[1]
    assert 0 < blunder[0] < 0.001
    assert blunder[1] / blunder[2] == pytest.approx(1.5)


def test_few_plies_of_each_game_are_drawn_and_none_twice():
    games = games_of([played("e4 e5"), whole := random_board(random.Random(0), 80)])
    places = plies_of_each(games, 5, np.random.default_rng(0))
    assert len(set(places)) == len(places) == 2 + 5
    quiet = quiet_positions(games, np.random.default_rng(0)).chess_boards()
    for board in quiet:
        assert board.fullmove_number > 5
        assert not board.is_capture(whole.move_stack[board.ply()])
        last = board.pop()
        assert not board.is_capture(last)
    assert quiet


def test_facts_are_ordered_by_when_they_are_half_learned():
    f1 = {"never": [0.9, 0.9, 0.95], "late": [0.1, 0.2, 0.9], "early": [0.0, 0.4, 0.5]}
    growth = Growth("block1", [0, 10, 100], f1)
    assert growth.in_order() == ["early", "late", "never"]
    assert list(map(growth.half_learned, f1)) == [None, 100, 10]
    by_chance = Growth("block1", [0, 10, 100, 1000], {"rare": [0.1, 0.3, 0.1, 0.4]})
    assert by_chance.half_learned("rare") == 1000


def test_the_policies_beat_chance(smoke):
    policy = read_record(smoke / "metrics" / "play-policy.json", Supervised).test
    fast = read_record(smoke / "metrics" / "play-rollout.json", Matching)
    assert min(policy.matched.mean, fast.matched.mean) > 1.5 * policy.random_move


def test_the_chapters_network_is_one_like_any_other(smoke):
    network, boards = load_network(smoke / "models" / "policy"), [played("e4"), played("d4 e5")]
    assert (network.card.kind, network.layers) == ("player", ["block1", "block1.sparse"])
    trained = keras.saving.load_model(smoke / "models" / "policy" / "model.keras")
    planes = leela.planes(Positions.of(boards).history())
    logits, values = trained.predict_on_batch(planes)
    np.testing.assert_allclose(network.heads(planes)[0], logits, atol=1e-3)
    np.testing.assert_allclose(network.heads(planes)[1], values[:, 0], atol=1e-4)
    growth = read_record(smoke / "metrics" / "play-growth.json", Growth)
    assert (growth.seen[0], growth.seen[-1]) == (0, 100 * 32)
    assert len(set(growth.f1["our attacked piece"])) > 1


def test_learning_the_value_leaves_the_reinforced_policy_alone(smoke):
    before, after = (
        keras.saving.load_model(smoke / "models" / "play" / name)
        for name in ("after-self-play.keras", "reinforced/model.keras")
    )
    planes = leela.planes(Positions.of([played("e4"), played("d4 e5")]).history())
    (logits, values), (later_logits, later_values) = (
        m.predict_on_batch(planes) for m in (before, after)
    )
    np.testing.assert_array_equal(logits, later_logits)
    assert (values != later_values).all()
