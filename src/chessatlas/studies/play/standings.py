"""Scores and Elo ratings from a tournament's games."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import chess
import chess.pgn
import numpy as np
from numpy.typing import NDArray
from scipy.stats import binomtest

from chessatlas.files import read_json, replacing, write_json
from chessatlas.studies.play.settings import TournamentSettings

STOCKFISH = "Stockfish"
POINTS = {"1-0": 1.0, "1/2-1/2": 0.5, "0-1": 0.0}
RESAMPLES = 400
PER_LOGIT = 400 / np.log(10)

Table = NDArray[np.float64]


def ratings(points: Table, played: Table) -> Table:
    """Bradley and Terry's maximum likelihood, from (players, players) tables. The first is 0."""
    logits = np.zeros(len(played))
    for _ in range(30):
        expected = 1 / (1 + np.exp(logits - logits[:, None]))
        spread = played * expected * (1 - expected)
        curvature, slope = np.diag(spread.sum(1)) - spread, (points - played * expected).sum(1)
        logits[1:] += np.linalg.solve(curvature[1:, 1:], slope[1:]).clip(-1, 1)
    return np.asarray(logits * PER_LOGIT)


def standings(games: list[dict[str, Any]], stockfish_elo: int) -> dict[str, Any]:
    """A match is named after its first game, whose White is the first player."""
    scores: dict[tuple[str, str], list[float]] = defaultdict(list)
    for game in games:
        pair, points = (game["white"], game["black"]), POINTS[game["result"]]
        is_return = pair[::-1] in scores
        scores[pair[::-1] if is_return else pair].append(1 - points if is_return else points)
    names = sorted({name for pair in scores for name in pair})
    anchor, level = (STOCKFISH, stockfish_elo) if STOCKFISH in names else ("supervised", 0)
    names.sort(key=lambda name: name != anchor)

    def rate(rng: np.random.Generator | None) -> Table:
        points = np.zeros((len(names), len(names)))
        for (one, other), results in scores.items():
            # One more game, drawn, gives even a clean sweep a finite gap.
            taken = np.array([*results, 0.5])
            weights = rng.exponential(size=len(taken)) if rng else np.ones(len(taken))
            points[names.index(one), names.index(other)] = weights @ taken
            points[names.index(other), names.index(one)] = weights @ (1 - taken)
        return level + ratings(points, points + points.T)

    rng = np.random.default_rng(0)
    lows, highs = np.quantile([rate(rng) for _ in range(RESAMPLES)], [0.025, 0.975], axis=0)
    rows = zip(names, *(np.round(elo).tolist() for elo in (rate(None), lows, highs)), strict=True)
    players = [dict(zip(("name", "elo", "low", "high"), row, strict=True)) for row in rows]
    return {
        "anchor": anchor,
        "players": sorted(players, key=lambda player: -player["elo"]),
        "matches": [_describe(*pair, results) for pair, results in scores.items()],
    }


def _describe(one: str, other: str, results: list[float]) -> dict[str, Any]:
    count = Counter(results)
    # As if there were no draws, which makes the interval a little too wide.
    interval = binomtest(round(sum(results)), len(results)).proportion_ci(method="wilson")
    return {
        "players": [one, other],
        "results": [count[1], count[0.5], count[0]],
        "score": float(np.mean(results)),
        "interval": [interval.low, interval.high],
    }


def _to_pgn(record: dict[str, Any]) -> chess.pgn.Game:
    game = chess.pgn.Game()
    game.headers.update({tag.title(): record[tag] for tag in ("white", "black", "result")})
    game.headers.update(Event="chessatlas tournament", Round=str(record["number"] + 1))
    game.add_line(map(chess.Move.from_uci, record["moves"].split()))
    return game


def write_standings(
    shares: list[Path], tournament: TournamentSettings, pgn: Path, metrics: Path
) -> None:
    games = sorted((g for share in shares for g in read_json(share)), key=lambda g: g["number"])
    texts = [str(_to_pgn(game)) for game in games]
    with replacing(pgn) as scratch:
        scratch.write_text("\n\n".join(texts) + "\n")
    shown: dict[Any, dict[str, Any]] = {}  # For each match, the first game of each outcome.
    for game, text in zip(games, texts, strict=True):
        winner = {"1-0": game["white"], "0-1": game["black"]}.get(game["result"])
        if {game["white"], game["black"]} & {"search", "reinforced"}:
            record = game | {"pgn": text, "moves": (len(game["moves"].split()) + 1) // 2}
            shown.setdefault((frozenset((game["white"], game["black"])), winner), record)
    results = standings(games, tournament.stockfish_elo)
    write_json(metrics, results | {"games": len(games), "shown": list(shown.values())})
