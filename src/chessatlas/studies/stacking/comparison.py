"""Every learner and both ensembles, on outer folds that the search never sees."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import clone

from chessatlas.files import resumed
from chessatlas.progress import Progress
from chessatlas.studies.stacking.estimator import EvolvedStack, Stack, hand_tuned
from chessatlas.studies.stacking.folds import Array, fitted, in_parallel, split
from chessatlas.studies.stacking.learners import GRIDS


def compare(
    search: EvolvedStack,
    features: Array,
    target: Array,
    groups: Any,
    folds: int,
    label: str,
    coarser: Array | None = None,
    checkpoints: Path | None = None,
) -> dict[str, Array]:
    """Each row's prediction by each learner, and by `hand_tuned` and `evolved`.

    `coarser` has the same rows, measured less well. `evolved` predicts them too, under that name.
    """
    grid, seed = GRIDS[search.grid], search.random_state

    def on_fold(seen: Any, unseen: Any) -> dict[str, list[float]]:
        evolved = clone(search).fit(features[seen], target[seen], groups[seen])
        known, unknown = (evolved.feature_scale_(features[rows]) for rows in (seen, unseen))
        truth, first = evolved.target_scale_(target[seen]), hand_tuned(grid)
        calls = [(name, known, truth, seed) for name in grid]
        models = dict(zip(grid, in_parallel(fitted, calls, search.n_jobs), strict=True))
        second = fitted(first.second, evolved.opinions(first), truth, seed)
        models["hand_tuned"] = Stack([models[name] for name in sorted(first.members)], second)
        models["evolved"] = evolved.stack_
        found = {name: evolved.target_scale_.undo(m.predict(unknown)) for name, m in models.items()}
        found |= {} if coarser is None else {"coarser": evolved.predict(coarser[unseen])}
        return {name: values.tolist() for name, values in found.items()}

    predictions: dict[str, Array] = defaultdict(lambda: np.empty(len(target)))
    progress = Progress(label, len(splits := split(groups, folds, seed)))
    progress.update(0)
    for fold, (seen, unseen) in enumerate(splits):
        for name, values in resumed(checkpoints, f"{label} {fold}", on_fold, seen, unseen).items():
            predictions[name][unseen] = values
        progress.update(1)
    return dict(predictions)
