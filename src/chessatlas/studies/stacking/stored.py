"""An evolved ensemble on disk, as its choice of learners and what they learn from.

A pickle would not outlast its version of scikit-learn, so the learners are fitted again.
"""

import json
import pickle
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numpy as np
import sklearn
from platformdirs import user_cache_path

from chessatlas.files import digest, replacing
from chessatlas.project import read_source, sources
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


def _fitted(path: Path) -> Stack:
    """That can take half a minute, so the user's cache keeps it for this very code and file."""
    code = map(read_source, sorted(sources("studies.stacking.stored")))
    versions = f"{sklearn.__version__} {np.__version__}".encode()
    name = digest(path.read_bytes(), versions, *code)
    kept = user_cache_path("chessatlas") / "ensembles" / f"{name}.pickle"
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        return cast(Stack, pickle.loads(kept.read_bytes()))
    with np.load(path) as stored:
        described, target = json.loads(str(stored["ensemble"])), stored["target"]
        ensemble = Ensemble(**described | {"members": frozenset(described["members"])})
        table = stored["features"], Scale.of(target)(target), stored["opinions"]
        stack = Stack.fit(ensemble, *table, int(stored["seed"]), jobs=None)
    with suppress(OSError), replacing(kept) as scratch:
        scratch.write_bytes(pickle.dumps(stack))
    return stack


def predict_from(path: Path, features: Array) -> Array:
    with np.load(path) as stored:
        scaled = Scale(stored["mean"], stored["spread"], stored["kept"])(features)
        return Scale.of(stored["target"]).undo(_fitted(path).predict(scaled))
