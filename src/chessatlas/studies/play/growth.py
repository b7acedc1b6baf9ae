"""What is learned first: each fact's probe over the course of training, after McGrath et al."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from chessatlas.analysis.cutoffs import MIN_GAMES
from chessatlas.analysis.records import read_record, write_record
from chessatlas.analysis.squares.probing import FactProbes
from chessatlas.board.facts.catalogue import FactCatalogue
from chessatlas.games.positions import Positions, every_ply
from chessatlas.networks.card import CARD
from chessatlas.networks.network import Network, load_network
from chessatlas.studies.play.records import Supervised

LEAST_GAIN = 0.1
"""In F1. A fact that gains less is not said to be learned."""


@dataclass(frozen=True)
class Growth:
    layer: str
    seen: list[int]
    """How many examples each state of the network had seen. The first is the untrained one."""
    f1: dict[str, list[float]]
    """For each derived fact, on test games."""

    def half_learned(self, fact: str) -> int | None:
        """The examples seen by the state from which on it keeps half of what training adds.

        The score of a rare fact is noisy, and may reach that far by chance before it is learned.
        """
        first, *_, last = scores = self.f1[fact]
        if last - first < LEAST_GAIN:
            return None
        halfway = (first + last) / 2
        return next(seen for at, seen in enumerate(self.seen) if min(scores[at:]) >= halfway)

    def in_order(self) -> list[str]:
        """What is learned first comes first."""
        return sorted(self.f1, key=lambda f: (self.half_learned(f) or np.inf, -self.f1[f][-1]))


def _common_facts(positions: Positions) -> list[str]:
    """The derived facts that hold somewhere in enough of their games."""
    catalogue = FactCatalogue()
    holds = catalogue.holds(positions.history()) != 0
    return [
        fact.name
        for column, fact in enumerate(catalogue.facts)
        if fact.derived and len(np.unique(positions.games[holds[:, column]])) >= MIN_GAMES
    ]


def growth(states: Mapping[int, Network], fit: Positions, test: Positions, seed: int) -> Growth:
    """Of the block two thirds of the way up, which is fixed beforehand."""
    seen = sorted(states)
    layers = states[seen[0]].card.layers
    layer = layers[(2 * len(layers) - 1) // 3].name
    facts = sorted(set(_common_facts(fit)) & set(_common_facts(test)))
    if not facts:
        return Growth(layer, seen, {})
    probes = FactProbes(facts, fit, test)
    scores = [probes.f1(states[count], layer, seed) for count in seen]
    return Growth(layer, seen, {fact: [round(f1[fact], 3) for f1 in scores] for fact in facts})


def write_growth(
    card: Path,
    snapshots: Path,
    training: Path,
    positions: int,
    seed: int,
    data: Path,
    metrics: Path,
) -> None:
    states = {int(path.parent.name): load_network(path) for path in snapshots.glob(f"*/{CARD}")}
    states[read_record(training, Supervised).curve[-1].positions] = load_network(card)
    fit, test = (every_ply(data, split, positions) for split in ("validation", "test"))
    write_record(metrics, growth(states, fit, test, seed))
