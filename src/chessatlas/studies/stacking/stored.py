"""An evolved ensemble on disk, as its choice of learners and what they learn from.

A pickle would not outlast its version of scikit-learn, and fitting the learners again is quick.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np

from chessatlas.files import replacing
from chessatlas.studies.stacking.estimator import EvolvedStack, Stack
from chessatlas.studies.stacking.evolution import Ensemble
from chessatlas.studies.stacking.folds import Array, Scale


def describe(ensemble: Ensemble) -> dict[str, Any]:
    return vars(ensemble) | {"members": sorted(ensemble.members)}


def store(evolved: EvolvedStack, features: Array, target: Array, path: Path) -> None:
    """With the table that it was fitted to."""
    with replacing(path) as scratch:
        np.savez(
            scratch,
            ensemble=json.dumps(describe(evolved.ensemble_)),
            seed=evolved.random_state,
            opinions=evolved.opinions(evolved.ensemble_),
            features=evolved.feature_scale_(features),
            target=target,
            **vars(evolved.feature_scale_),
        )


def predict_from(path: Path, features: Array) -> Array:
    with np.load(path) as stored:
        described, scale = json.loads(str(stored["ensemble"])), Scale.of(stored["target"])
        ensemble = Ensemble(**described | {"members": frozenset(described["members"])})
        table = stored["features"], scale(stored["target"]), stored["opinions"]
        stack = Stack.fit(ensemble, *table, int(stored["seed"]), jobs=None)
        scaled = Scale(stored["mean"], stored["spread"], stored["kept"])(features)
    return scale.undo(stack.predict(scaled))
