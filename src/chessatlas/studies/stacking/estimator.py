"""Stacking with an evolved choice of learners, as a scikit-learn regressor."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from chessatlas.studies.stacking import learners
from chessatlas.studies.stacking.evolution import FOLDS, Breeder, Ensemble, evolve
from chessatlas.studies.stacking.folds import (
    Array,
    Scale,
    fitted,
    held_out,
    in_parallel,
    rmse,
    split,
)

FITNESS_FOLDS = 5


def hand_tuned(grid: Iterable[str]) -> Ensemble:
    """The paper's, as far as the grid holds it."""
    second = learners.HAND_TUNED_SECOND if learners.HAND_TUNED_SECOND in grid else "ridge"
    members = frozenset(learners.HAND_TUNED_MEMBERS).intersection(grid)
    return Ensemble(second, learners.HAND_TUNED_FOLDS, members)


@dataclass(frozen=True)
class Stack:
    """A fitted ensemble, for standardised features and targets."""

    members: list[Any]
    second: Any

    @classmethod
    def fit(
        cls,
        ensemble: Ensemble,
        features: Array,
        target: Array,
        opinions: Array,
        seed: int,
        jobs: int | None,
    ) -> "Stack":
        """`opinions` has the members' out-of-fold predictions, in the order of their names."""
        calls = [(name, features, target, seed) for name in sorted(ensemble.members)]
        return cls(
            in_parallel(fitted, calls, jobs), fitted(ensemble.second, opinions, target, seed)
        )

    def predict(self, features: Array) -> Array:
        opinions = np.column_stack([member.predict(features) for member in self.members])
        return np.asarray(self.second.predict(opinions))


class EvolvedStack(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """`grid` is a key of `learners.GRIDS`. With no generations, it is the hand-tuned ensemble.

    `most_features` keeps only the columns that are most correlated with the target.
    After `fit`, `ensemble_` is the winner, and `history_` has each generation's 1 / RMSE.
    """

    def __init__(
        self,
        grid: str = "compact",
        population: int = 12,
        generations: int = 20,
        size_limit: int | None = None,
        most_features: int | None = None,
        n_jobs: int | None = -1,
        random_state: int = 0,
    ) -> None:
        self.grid, self.population, self.generations = grid, population, generations
        self.size_limit, self.n_jobs, self.random_state = size_limit, n_jobs, random_state
        self.most_features = most_features

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Rows of one group are never on both sides of a fold. Features may be NaN."""
        X, y = validate_data(
            self, X, y, y_numeric=True, ensure_min_samples=4, ensure_all_finite="allow-nan"
        )
        if self.grid not in learners.GRIDS:
            raise ValueError(f"grid should be one of {', '.join(learners.GRIDS)}.")
        self.target_scale_ = Scale.of(y)
        target = self.target_scale_(y)
        self.feature_scale_ = Scale.of(X).narrowed(X, target, self.most_features)
        features = self.feature_scale_(X)
        groups = np.arange(len(y)) if groups is None else np.asarray(groups)
        grid, seed = learners.GRIDS[self.grid], self.random_state

        # The costly part happens once: what each learner says under each layout of folds.
        layouts = {folds: split(groups, folds, seed) for folds in FOLDS}
        wanted = list(product(grid, FOLDS))
        calls = [(name, features, target, layouts[folds], seed) for name, folds in wanted]
        self.held_out_ = dict(zip(wanted, in_parallel(held_out, calls, self.n_jobs), strict=True))
        judged_on = split(groups, FITNESS_FOLDS, seed + 1)

        def errors(ensembles: list[Ensemble]) -> list[float]:
            calls = [(e.second, self.opinions(e), target, judged_on, seed) for e in ensembles]
            predictions = in_parallel(held_out, calls, self.n_jobs)
            return [rmse(self.target_scale_.undo(found), y) for found in predictions]

        breeder = Breeder(grid, self.size_limit, np.random.default_rng(seed))
        self.ensemble_, self.history_ = evolve(
            hand_tuned(grid), errors, breeder, self.population, self.generations
        )
        opinions = self.opinions(self.ensemble_)
        self.stack_ = Stack.fit(self.ensemble_, features, target, opinions, seed, self.n_jobs)
        return self

    def opinions(self, ensemble: Ensemble) -> Array:
        """What an ensemble's second level learns from."""
        return np.column_stack(
            [self.held_out_[n, ensemble.folds] for n in sorted(ensemble.members)]
        )

    def predict(self, X: Any) -> Array:
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, ensure_all_finite="allow-nan")
        return self.target_scale_.undo(self.stack_.predict(self.feature_scale_(X)))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
