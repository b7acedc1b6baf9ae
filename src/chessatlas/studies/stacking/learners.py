"""The base learners, each under a name. All expect standardised features and targets."""

from functools import partial
from itertools import product
from typing import Any

import numpy as np
from sklearn.cross_decomposition import PLSRegression
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import BaggingRegressor, RandomForestRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LinearRegression, RidgeCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVR

from chessatlas.studies.stacking.bands import BandDiscriminant, BandWeights

WEIGHT_PENALTY = 10.0  # The paper's networks have none, and overfit here without it.

Learners = dict[str, Any]
"""From names to functions of a table's rows and columns, which give an unfitted regressor."""


def _pls(components: int, rows: int, columns: int) -> Any:
    return PLSRegression(max(1, min(components, columns, rows - 2)), scale=False)


def _falling(power: int, distances: Any) -> Any:
    """1 / distance ** power, scaled so that it neither overflows nor divides by zero."""
    distances = distances + 1e-9
    return (distances[:, :1] / distances) ** power


def _neighbours(k: int, power: int, metric: str, rows: int, columns: int) -> Any:
    weights = partial(_falling, power)
    return KNeighborsRegressor(
        min(k, rows), weights=weights, metric=metric.lower(), algorithm="brute"
    )


def _forest(trees: int, *_: int) -> Any:
    return RandomForestRegressor(trees, max_features="sqrt")


def _network(neurons: int, iterations: int, tolerance: float, *_: int) -> Any:
    return MLPRegressor(
        hidden_layer_sizes=(neurons,),
        activation="tanh",
        solver="lbfgs",
        alpha=WEIGHT_PENALTY,
        max_iter=iterations,
        tol=tolerance,
    )


def _bagged(count: int, network: Any, *shape: int) -> Any:
    return BaggingRegressor(network(*shape), count)


def _kernel_ridge(penalty: float, reach: float, rows: int, columns: int) -> Any:
    return KernelRidge(penalty, kernel="rbf", gamma=reach / columns)


def _weighted(learner: Any, *shape: int) -> Any:
    return make_pipeline(BandWeights(), learner(*shape))


_NETWORKS = {
    f"{neurons} neurons, {iterations} iterations, ε {tolerance}": partial(
        _network, neurons, iterations, tolerance
    )
    for neurons, iterations, tolerance in product((10, 20), (50, 100, 200, 500), (0.001, 0.005))
}
PAPER: Learners = {
    "mean": lambda *_: DummyRegressor(),
    **{f"PLS, {components} components": partial(_pls, components) for components in range(2, 11)},
    **{
        f"{k} neighbours, α {power}, {metric}": partial(_neighbours, k, power, metric)
        for k, power, metric in product(range(10, 61, 10), (10, 20), ("Manhattan", "Euclidean"))
    },
    **{f"forest, {trees} trees": partial(_forest, trees) for trees in (5, 10, 25, 50, 100, 200)},
    **{f"network, {name}": network for name, network in _NETWORKS.items()},
    **{
        f"{count} bagged networks, {name}": partial(_bagged, count, network)
        for count, (name, network) in product((20, 40, 60), _NETWORKS.items())
    },
}
ADDITIONS: Learners = {
    "ridge": lambda *_: RidgeCV(np.logspace(-2, 5, 15)),
    "non-negative least squares": lambda *_: LinearRegression(positive=True),
    "SVR": lambda rows, columns: SVR(C=2, gamma=0.5 / columns),
    "kernel ridge": partial(_kernel_ridge, 0.1, 0.2),
    "weighted kernel ridge": partial(_weighted, partial(_kernel_ridge, 0.1, 0.5)),
    "weighted neighbours": partial(_weighted, partial(_neighbours, 20, 20, "Manhattan")),
    "weighted discriminant": partial(_weighted, lambda *_: BandDiscriminant()),
}
LEARNERS = PAPER | ADDITIONS

HAND_TUNED_FOLDS = 4
HAND_TUNED_SECOND = "network, 10 neurons, 100 iterations, ε 0.005"
HAND_TUNED_MEMBERS = (
    "mean",
    "PLS, 3 components",
    "50 neighbours, α 20, Manhattan",
    "forest, 50 trees",
    "20 bagged networks, 10 neurons, 100 iterations, ε 0.001",
)
GRIDS = {
    "compact": (*HAND_TUNED_MEMBERS, HAND_TUNED_SECOND, "PLS, 8 components", *ADDITIONS),
    "paper": tuple(PAPER),
    "everything": tuple(LEARNERS),
    # No networks and no forests, so its first ensemble is only a part of the hand-tuned one.
    "quick": (*HAND_TUNED_MEMBERS[:3], *ADDITIONS),
}
