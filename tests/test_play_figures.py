"""The figures of the play chapter. Intervals are held to seeded simulations."""

import chess.pgn
import numpy as np
import pytest
from playing import verdict
from scipy.special import expit

from chessatlas.analysis.records import read_record
from chessatlas.games.scoring.engine import Engine
from chessatlas.studies.play.pages.comparison import largest_differences
from chessatlas.studies.play.ratings import PER_LOGIT, Match, ratings
from chessatlas.studies.play.standings import Game, Standings, standings
from chessatlas.studies.play.training.deepchess import share_right
from helpers import STOCKFISH, needs_stockfish


def test_a_matchs_interval_counts_draws_and_half_points():
    score = Match("one", "other", 75, 274, 51).score
    assert (score.low, score.mean, score.high) == pytest.approx((0.503, 0.53, 0.557), abs=0.001)
    assert (
        Match("one", "other", 0, 1, 1).score.high > Match("one", "other", 0, 0, 2).score.high + 0.03
    )
    # Without draws it is Wilson's interval.
    score = Match("one", "other", 100, 0, 0).score
    assert (score.low, score.high) == pytest.approx((100 / (100 + 1.96**2), 1), abs=1e-4)


@pytest.mark.parametrize("games", [6, 20, 400])
@pytest.mark.parametrize("chances", [(0.19, 0.68, 0.13), (0.66, 0.04, 0.3), (0.85, 0.1, 0.05)])
def test_a_matchs_interval_holds_the_truth(games, chances):
    results = np.random.default_rng(0).multinomial(games, chances, 2000).tolist()
    scores, truth = [Match("one", "other", *r).score for r in results], chances[0] + chances[1] / 2
    held = np.mean([score.low <= truth <= score.high for score in scores])
    assert 0.93 < held < (0.97 if games == 400 else 0.998)


def test_deepchesss_interval_allows_for_both_games():
    """Few games were lost, so that most of the doubt comes from those."""
    rng, held = np.random.default_rng(0), []
    for _ in range(300):
        won, lost = rng.integers(200, size=2000), rng.integers(40, size=2000)
        leads = 1 + rng.normal(size=200)[won] - rng.normal(size=40)[lost] + rng.normal(size=2000)
        right = share_right(leads, won, lost)
        held.append(right.low <= 0.7181 <= right.high)  # The normal distribution at 1 / √3.
    assert 0.92 < np.mean(held) < 0.99


def test_ratings_follow_the_elo_formula():
    matches = [Match("search", "engine", 700, 120, 180), Match("random", "search", 0, 0, 9)]
    best, anchor, worst = ratings(matches, "engine", 1500)
    assert (best.elo, anchor.elo) == (1700, 1500)
    assert 10 < best.elo - best.low < 40
    assert worst.low is None
    assert worst.elo < worst.high < 1500


@pytest.mark.parametrize("won", [0, 6])
def test_a_rating_lies_within_its_interval_after_many_sweeps(won):
    strong = [Match(name, "engine", 10, 0, 10) for name in "abcde"]
    swept = [Match("outlier", name, won, 0, 6 - won) for name in "abcde"]
    outlier = next(one for one in ratings(strong + swept, "engine", 1500) if one.name == "outlier")
    assert (outlier.low or -np.inf) <= outlier.elo <= (outlier.high or np.inf)
    assert (outlier.elo > 1800) if won else (outlier.elo < 1200)


@pytest.mark.parametrize(
    ("games", "gaps", "most"), [(100, 100, 0.98), (12, 150, 0.99), (6, 600, 1)]
)
def test_a_ratings_interval_holds_the_truth(games, gaps, most):
    """Wide gaps give clean sweeps, after which a rating is bounded on one side only."""
    rng, elos, held = np.random.default_rng(0), {"a": 0, "b": gaps, "c": 2 * gaps}, []
    for _ in range(150):
        matches = []
        for one, other in ("ab", "bc"):
            score = expit((elos[one] - elos[other]) / PER_LOGIT)
            drawn = min(score, 1 - score)
            chances = score - drawn / 2, drawn, 1 - score - drawn / 2
            matches.append(Match(one, other, *rng.multinomial(games, chances).tolist()))
        for rating in ratings(matches, "a", 0):
            low = -np.inf if rating.low is None else rating.low
            high = np.inf if rating.high is None else rating.high
            assert low <= rating.elo <= high
            if rating.name != "a":
                held.append(low <= elos[rating.name] <= high)
    assert 0.92 < np.mean(held) <= most


def test_the_concepts_shown_are_those_that_differ_most():
    pairs = {"a": (0.51, 0.5), "b": (0.5, 0.63), "c": (0.5, 0.9), "d": (0.7, 0.5), "e": (0.5, 0.52)}
    assert [row[0] for row in largest_differences(pairs, 3)] == ["d", "b", "c"]


def test_every_match_shows_its_first_game_of_each_outcome():
    results = [
        ("supervised", "random mover", "1-0"),
        ("random mover", "supervised", "0-1"),
        ("supervised", "random mover", "1/2-1/2"),
        ("rollout policy", "random mover", "0-1"),
    ]
    games = [Game(number, *result, "", "") for number, result in enumerate(results)]
    found = standings(games, None, 1500)
    assert [game.number for game in found.shown] == [0, 2, 3]
    assert found.matches[0] == Match("supervised", "random mover", 2, 1, 0)


def test_the_tournament_is_legal_and_adds_up(smoke):
    results, count = read_record(smoke / "metrics" / "play-tournament.json", Standings), 0
    with (smoke / "site" / "tables" / "tournament.pgn").open() as file:
        while game := chess.pgn.read_game(file):
            board, count = game.end().board(), count + 1
            assert not game.errors
            assert verdict(board)
            assert game.headers["Result"] == board.result(claim_draw=True)
    assert count == sum(match.games for match in results.matches)
    assert len(results.players) == 9 + bool(STOCKFISH)
    page = (smoke / "site" / "play.html").read_text()
    assert page.count("explorer.html#pgn=") == len(results.shown) >= len(results.matches)


@needs_stockfish
def test_the_engine_goes_by_its_own_name(smoke):
    results = read_record(smoke / "metrics" / "play-tournament.json", Standings)
    with Engine(STOCKFISH, 1) as engine:
        assert results.engine == engine.name != "Stockfish"
    assert results.engine in {player.name for player in results.players}
    assert "Stockfish" not in {match.opponent for match in results.matches}
