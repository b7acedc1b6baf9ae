"""Evolves the ensemble that estimates ratings, and measures it on players that it never saw."""

from pathlib import Path
from typing import Any

import numpy as np

from chessatlas.files import write_json
from chessatlas.progress import say
from chessatlas.studies.stacking.comparison import compare
from chessatlas.studies.stacking.estimator import EvolvedStack
from chessatlas.studies.stacking.folds import Array, Scale, Split, fitted, rmse, split
from chessatlas.studies.stacking.learners import ADDITIONS
from chessatlas.studies.stacking.stored import describe, store
from chessatlas.studies.strength.learned import LEARNED, UNTRAINED

COVERAGE = 0.9
NARROWEST_RANGE = 600  # Between the 5th and the 95th percentile of the training ratings.
JUDGE = "weighted kernel ridge"  # Of the families. It is quick, and close to the ensemble.


def interval(errors: Array, splits: list[Split]) -> dict[str, float]:
    """The half-width, and how often it holds on a fold that it was set without."""
    held = [abs(errors[out]) <= np.quantile(abs(errors[rest]), COVERAGE) for rest, out in splits]
    return {
        "rmse": rmse(errors, 0),
        "half_width": float(np.quantile(abs(errors), COVERAGE)),
        "coverage": float(np.concatenate(held).mean()),
    }


def _errors(features: Array, ratings: Array, splits: list[Split]) -> Array:
    errors = np.empty(len(ratings))
    for seen, unseen in splits:
        scale, level = Scale.of(features[seen]), Scale.of(ratings[seen])
        judge = fitted(JUDGE, scale(features[seen]), level(ratings[seen]), 0)
        errors[unseen] = level.undo(judge.predict(scale(features[unseen]))) - ratings[unseen]
    return errors


def weigh_families(table: dict[str, Any], splits: list[Split]) -> list[dict[str, Any]]:
    """Each family alone, and what it adds to the others. The control replaces the learned one."""
    features, families, ratings = table["features"], table["families"], table["ratings"]
    parts = {name: features[:, families == name] for name in dict.fromkeys(families.tolist())}
    parts |= {UNTRAINED: table[UNTRAINED]} if LEARNED in parts else {}
    resamples, rows = np.random.default_rng(0).integers(len(ratings), size=(400, len(ratings))), []
    for name, own in parts.items():
        others = features[:, families != (LEARNED if name == UNTRAINED else name)]
        alone, without, together = (
            _errors(columns, ratings, splits) for columns in (own, others, np.hstack([others, own]))
        )
        gains = [rmse(without[some], 0) - rmse(together[some], 0) for some in resamples]
        errors = {"alone": rmse(alone, 0), "without": rmse(without, 0), "with": rmse(together, 0)}
        sizes = {"name": name, "features": own.shape[1], "margin": 1.96 * float(np.std(gains))}
        rows.append(sizes | errors)
    return rows


def write_rating(
    portraits: Path,
    search: dict[str, Any],
    folds: int,
    seed: int,
    threads: int,
    checkpoints: Path,
    ensemble: Path,
    metrics: Path,
) -> None:
    table, evolved = (
        dict(np.load(portraits)),
        EvolvedStack(**search, n_jobs=threads, random_state=seed),
    )
    features, ratings = table["features"], table["ratings"]
    splits = split(players := np.arange(len(ratings)), folds, seed)
    predictions = compare(
        evolved, features, ratings, players, folds, "Ratings", table["fewest_games"], checkpoints
    )
    from_fewest = predictions.pop("coarser")
    store(evolved.fit(features, ratings), features, ratings, ensemble)
    errors = {name: rmse(predicted, ratings) for name, predicted in predictions.items()}
    say(f"Ratings are estimated with an RMSE of {errors['evolved']:.0f} Elo.")
    low, high = np.quantile(ratings, [0.05, 0.95]).tolist()
    results = {
        "digest": str(table["digest"]),
        "errors": errors,
        "additions": list(ADDITIONS),
        "ensemble": describe(evolved.ensemble_),
        "history": evolved.history_,
        "range": [low, high],
        "is_usable": high - low >= NARROWEST_RANGE,
        "promised_coverage": COVERAGE,
        "all_games": interval(predictions["evolved"] - ratings, splits),
        "fewest_games": interval(from_fewest - ratings, splits),
        "families": weigh_families(table, splits),
        "judge": JUDGE,
        "true": ratings.round().tolist(),
        "predicted": predictions["evolved"].round().tolist(),
    }
    write_json(metrics, results, compact=True)
