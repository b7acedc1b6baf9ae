"""The paper's genetic algorithm over stacking ensembles."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

FOLDS = range(2, 7)
MUTATION_1, MUTATION_2 = 0.2, 0.5
ELITE = 1
CONTESTANTS = 3  # The paper does not say how parents are chosen. Here each wins a small contest.


@dataclass(frozen=True)
class Ensemble:
    """The paper's individual (I, Folds, v), with names for indices and a set for the bits."""

    second: str
    folds: int
    members: frozenset[str]


@dataclass(frozen=True)
class Breeder:
    learners: Sequence[str]
    size_limit: int | None
    rng: np.random.Generator

    def _any(self, names: Sequence[str]) -> str:
        return names[int(self.rng.integers(len(names)))]

    def cross(self, mother: Ensemble, father: Ensemble) -> tuple[Ensemble, Ensemble]:
        """Each child has one parent's second level and folds. Each bit goes to one at random."""
        swapped = {name for name in self.learners if self.rng.random() < 0.5}
        return (
            replace(mother, members=mother.members - swapped | father.members & swapped),
            replace(father, members=father.members - swapped | mother.members & swapped),
        )

    def mutate(self, child: Ensemble) -> Ensemble:
        if self.rng.random() < MUTATION_1:
            if self.rng.random() < 0.5:
                child = replace(child, second=self._any(self.learners))
            else:
                child = replace(child, folds=int(self.rng.choice(FOLDS)))
        if self.rng.random() < MUTATION_2:
            child = replace(child, members=child.members ^ {self._any(self.learners)})
        return self.within_limit(child)

    def within_limit(self, child: Ensemble) -> Ensemble:
        members = sorted(child.members) or [self._any(self.learners)]
        kept = self.rng.permutation(len(members))[: self.size_limit]
        return replace(child, members=frozenset(members[index] for index in kept))


def evolve(
    first: Ensemble,
    errors: Callable[[list[Ensemble]], list[float]],
    breeder: Breeder,
    population: int,
    generations: int,
) -> tuple[Ensemble, list[dict[str, float]]]:
    """The fittest ensemble, and each generation's fitness. `errors` gives RMSEs, once for each."""
    fitness: dict[Ensemble, float] = {}
    living, history = [breeder.within_limit(first)] * population, []
    for generation in range(generations + 1):
        if generation:
            children = living[:ELITE]
            while len(children) < population:
                mother, father = breeder.rng.integers(population, size=(2, CONTESTANTS)).min(1)
                children += map(breeder.mutate, breeder.cross(living[mother], living[father]))
            living = children[:population]
        new = [ensemble for ensemble in dict.fromkeys(living) if ensemble not in fitness]
        fitness |= {e: 1 / max(rmse, 1e-12) for e, rmse in zip(new, errors(new), strict=True)}
        living.sort(key=lambda ensemble: -fitness[ensemble])
        scores = [fitness[ensemble] for ensemble in living]
        history.append({"best": scores[0], "median": float(np.median(scores))})
    return living[0], history
