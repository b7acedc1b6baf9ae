"""Supervised learning: the masters' moves, their games' scores, and advice on detours."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from chessatlas.board.leela import policy_indices
from chessatlas.board.moves import Moves
from chessatlas.board.planes import Floats
from chessatlas.games.sampling import some_plies
from chessatlas.games.scores import NO_SCORE
from chessatlas.games.store import Games
from chessatlas.games.table import Indices, Table
from chessatlas.models.layout import Layout
from chessatlas.models.loop import Budget, Lesson, Objective, Point, Sitting, fit
from chessatlas.settings.play import PolicySettings
from chessatlas.studies.play.branches import branch_off
from chessatlas.studies.play.detours import Detours
from chessatlas.studies.play.masters import Masters
from chessatlas.studies.play.scale import to_value
from chessatlas.studies.play.training.matching import judged
from chessatlas.studies.play.training.network import (
    for_training,
    new_network,
    on_bitboards,
    on_turns,
    predict,
)
from chessatlas.studies.play.training.turns import (
    Packed,
    Turns,
    history_before,
    in_chunks,
    packed,
)

VALIDATION_TURNS = 20_000
STAGE_TURNS = 4_000_000  # At most, since a stage's turns are copied for the device.
DETOUR_SHARE = 0.25
SNAPSHOT_SHARES = (1 / 1024, 1 / 256, 1 / 64, 1 / 16, 1 / 4)
# The weights of the policy's and the value's loss. The masters' moves come first. An outcome is
# shared by all of a game's positions, so it says little and is easily learned by heart.
WITH_SCORE, WITH_OUTCOME, ON_DETOUR = (1.0, 2.0), (1.0, 0.15), (0.4, 4.0)
DRIFT_WEIGHT = 1e-4
"""Nothing else keeps all logits from drifting together, until 16 bits cannot tell them apart."""


@dataclass(frozen=True)
class Examples(Table):
    planes: Packed
    moves: NDArray[np.int16]
    """Where in the policy the move to learn is."""
    values: Floats
    weights: Floats
    """(N, 2): of the move and of the value. That of an unknown value is 0."""

    @classmethod
    def at(
        cls, games: Games, places: Indices, moves: Moves, values: Floats, weights: Floats
    ) -> "Examples":
        def encode(some: slice) -> Examples:
            history, is_known = history_before(games, places[some]), np.isfinite(values[some])
            return cls(
                packed(history),
                policy_indices(history.rows[:, 0], moves[some, None])[:, 0],
                np.where(is_known, values[some], 0).astype(np.float32),
                np.where(is_known[:, None], weights[some], weights[some] * (1, 0)).astype(
                    np.float32
                ),
            )

        return in_chunks(encode, len(places))


def examples_of(masters: Masters, detours: Detours, most: int, seed: int) -> Examples:
    """All that there is to learn from, or `most` of it.

    Detours cost the engine's time, so they are used first, up to their share.
    """
    games, advised, rng = (
        masters.of("train"),
        len(detours.moves.values),
        np.random.default_rng(seed),
    )
    taken = min(advised, max(round(DETOUR_SHARE * most), most - games.plies))
    aside = np.sort(rng.choice(advised, taken, replace=False))
    places = np.sort(rng.choice(games.plies, min(games.plies, most - taken), replace=False))
    whose, plies = games.moves.locate(places)
    scores = games.scores.values[places - 1]
    is_scored = (plies > 0) & (scores != NO_SCORE)
    for_white = np.where(is_scored, to_value(scores), games.outcomes()[whose])
    values = for_white * np.where(plies % 2, -1, 1)
    weights = np.where(is_scored[:, None], WITH_SCORE, WITH_OUTCOME)
    parts = [Examples.at(games, places, games.moves.values[places], values, weights)]
    if len(aside):
        lines, places = branch_off(games, detours.places, detours.moves)
        advice, values = detours.advice.values[aside], detours.values[aside]
        weights = np.tile(ON_DETOUR, (len(aside), 1))
        parts.append(Examples.at(lines, places[aside], advice, values, weights))
    return Examples.concatenate(parts)


class Imitation(Objective):
    """Illegal moves are not masked, so the network has to learn the rules too."""

    def __init__(self, player: keras.Model) -> None:
        super().__init__()
        self.player = player

    def call(self, inputs: Any) -> Any:
        planes, moves, targets, weights = inputs
        logits, values = self.player([planes])
        surprise = ops.sparse_categorical_crossentropy(ops.cast(moves, "int32"), logits, True)
        loss = weights[:, 0] * surprise + weights[:, 1] * ops.square(values - targets)
        return ops.mean(loss + DRIFT_WEIGHT * ops.square(ops.logsumexp(logits, axis=1)))


def train_network(
    masters: Masters,
    detours: Detours,
    layout: Layout,
    settings: PolicySettings,
    value_width: int,
    seed: int,
    sitting: Sitting,
    encoder: keras.Model | None = None,
    keep: Callable[[int, keras.Model], None] | None = None,
) -> tuple[keras.Model, list[Point]]:
    """From scratch, or with the convolutions of a trained `encoder` as its stem.

    `keep` is shown the network at step 0 and at a few more, ever further apart.
    """
    plain = new_network(settings, value_width, layout, seed)
    if encoder:
        for depth in range(1, 1 + len(layout.convolutions)):
            weights = encoder.get_layer(f"encoder{depth}").get_weights()
            plain.get_layer(f"stem{depth}").set_weights(weights)
    network = for_training(plain, settings.half, sitting.device)
    early: set[int] = set()
    if keep:
        keep(0, plain)
        early = {round(settings.steps * share) for share in SNAPSHOT_SHARES} - {0}
    examples = examples_of(masters, detours, settings.steps * settings.batch, seed)
    chooser, held_out = on_turns(network), masters.of("validation")
    validation = Turns.at(held_out, some_plies(held_out, min(VALIDATION_TURNS, 2 * settings.steps)))

    def judge() -> Point:
        return judged(
            predict(chooser, validation.planes, validation.choices, batch=settings.batch)[0]
        )

    def after_stage(point: Point) -> bool:
        if keep and point["step"] in early:
            plain.set_weights(network.get_weights())
            keep(int(point["step"]), plain)
        return False

    lesson = Lesson(
        Imitation(on_bitboards(network)),
        network,
        len(examples),
        judge,
        "{matched:.1%} matched",
        lambda _, indices: tuple(vars(examples[indices]).values()),
    )
    budget = Budget(settings.steps, settings.batch, settings.rate, settings.decay)
    stages = max(min(20, 1 + budget.steps // 200), budget.steps * budget.batch // STAGE_TURNS)
    ends = np.linspace(0, budget.steps, stages + 1).round().astype(int).tolist()
    curve = fit(lesson, budget, sitting, np.random.default_rng(seed), [*ends, *early], after_stage)
    plain.set_weights(network.get_weights())
    return plain, curve
