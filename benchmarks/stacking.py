"""The search with cached out-of-fold predictions, beside refitting for each individual.

python benchmarks/stacking.py TABLE.csv --target COLUMN [--group COLUMN] [--ignore COLUMN ...]

The refitting search would meet the same individuals. A random sample of them is timed on the same
cores, with each distinct one counting once.
"""

import argparse
import time
from pathlib import Path
from unittest import mock

import numpy as np

from chessatlas.studies.stacking import estimator
from chessatlas.studies.stacking.evolution import evolve
from chessatlas.studies.stacking.examples import read_examples
from chessatlas.studies.stacking.folds import held_out, in_parallel, split


def refitted(ensemble, features, target, groups):
    layout, judged_on = split(groups, ensemble.folds, 0), split(groups, estimator.FITNESS_FOLDS, 1)
    opinions = [held_out(name, features, target, layout, 0) for name in sorted(ensemble.members)]
    return held_out(ensemble.second, np.column_stack(opinions), target, judged_on, 0)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("--target", required=True)
    parser.add_argument("--group")
    parser.add_argument("--ignore", nargs="+", default=[])
    parser.add_argument("--generations", type=int, default=estimator.EvolvedStack().generations)
    parser.add_argument("--population", type=int, default=estimator.EvolvedStack().population)
    parser.add_argument("--sample", type=int, default=16)
    options = parser.parse_args()
    features, target, groups = read_examples(
        options.table, options.target, options.group, options.ignore
    )
    search, met = (
        estimator.EvolvedStack(population=options.population, generations=options.generations),
        [],
    )

    def watched(first, errors, *rest):
        return evolve(first, lambda ensembles: met.extend(ensembles) or errors(ensembles), *rest)

    in_parallel(split, [(groups, 2, 0)] * 8, -1)  # Starts the workers, for both sides.
    started = time.perf_counter()
    with mock.patch.object(estimator, "evolve", watched):
        search.fit(features, target, groups)
    cached = time.perf_counter() - started

    table = search.feature_scale_(features), search.target_scale_(target), groups
    sample = np.random.default_rng(0).permutation(len(met))[: options.sample]
    started = time.perf_counter()
    in_parallel(refitted, [(met[index], *table) for index in sample], -1)
    plain = (time.perf_counter() - started) * len(met) / len(sample)
    print(f"{len(met)} met: {cached:.1f} s cached, {plain:.0f} s refitted: {plain / cached:.1f}")


if __name__ == "__main__":
    main()
