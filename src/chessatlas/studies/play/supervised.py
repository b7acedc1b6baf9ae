"""The policy network, trained to match the moves of masters."""

from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops

from chessatlas.analysis.intervals import mean_with_margin
from chessatlas.board.planes import Floats
from chessatlas.files import write_json
from chessatlas.games.sampling import some_plies
from chessatlas.games.store import Games
from chessatlas.games.table import Indices
from chessatlas.models.device import choose_device
from chessatlas.models.layout import Layout
from chessatlas.models.loop import Budget, Lesson, Objective, Point, Sitting, fit, without_clock
from chessatlas.models.saving import save_model
from chessatlas.progress import duration, say
from chessatlas.studies.play.encoding import PADDING
from chessatlas.studies.play.masters import Masters, turns_at
from chessatlas.studies.play.networks import on_turns, policy_network, predict
from chessatlas.studies.play.settings import PolicySettings

VALIDATION_TURNS = 10_000
STAGE_TURNS = 1_000_000  # At most, since a stage's turns are in memory together.


class Likelihood(Objective):
    """Raises the log-probability of each turn's first choice."""

    def __init__(self, chooser: keras.Model) -> None:
        super().__init__()
        self.chooser = chooser

    def call(self, inputs: Any) -> Any:
        return -ops.mean(self.chooser(list(inputs))[:, 0])


def matches(log_probabilities: Floats, within: int = 1) -> Any:
    """Whether each first choice is among the likeliest. A tie counts against it."""
    return (log_probabilities >= log_probabilities[:, :1]).sum(1) <= within


def judged(log_probabilities: Floats) -> Point:
    loss = -float(log_probabilities[:, 0].mean())
    return {"loss": loss, "matched": float(matches(log_probabilities).mean())}


def scored(log_probabilities: Floats, games: Games, places: Indices) -> dict[str, Any]:
    return {
        "turns": len(places),
        "matched": mean_with_margin(matches(log_probabilities), games.moves.locate(places)[0]),
        "among_five": float(matches(log_probabilities, 5).mean()),
    }


def score_policy(policy: keras.Model, games: Games, test_turns: int) -> dict[str, Any]:
    turns = turns_at(games, places := some_plies(games, test_turns))
    result = scored(predict(on_turns(policy), turns.views, turns.choices), games, places)
    return result | {"random_move": float(np.mean(1 / (turns.choices != PADDING).sum(1)))}


def train_policy(
    masters: Masters,
    layout: Layout,
    settings: PolicySettings,
    seed: int,
    sitting: Sitting,
    encoder: keras.Model | None = None,
) -> tuple[keras.Model, list[Point]]:
    """From scratch, or with the convolutions of a trained `encoder` as its stem."""
    precision = "mixed_bfloat16" if sitting.device == "gpu" else "float32"
    policy = policy_network(settings, layout, seed, precision)
    for depth in range(1, 1 + len(layout.convolutions) if encoder else 0):
        stem, (kernel, bias) = policy.get_layer(f"stem{depth}"), _weights(encoder, depth)
        further_planes = stem.kernel.shape[2] - kernel.shape[2]
        stem.set_weights([np.pad(kernel, [(0, 0), (0, 0), (0, further_planes), (0, 0)]), bias])
    chooser, games, held_out = on_turns(policy), masters.of("train"), masters.of("validation")
    validation = turns_at(held_out, some_plies(held_out, min(VALIDATION_TURNS, 5 * settings.steps)))

    def feed(stage: int, places: Any) -> Any:
        turns = turns_at(games, places)
        # Mirrored endings and middlegames are fresh examples, once the real ones have been seen.
        if settings.steps * settings.batch > games.plies:
            turns = turns.mirrored(np.random.default_rng([seed, stage]).random(len(turns)) < 0.5)
        return turns.views, turns.choices

    def judge() -> Point:
        return judged(predict(chooser, validation.views, validation.choices))

    lesson = Lesson(Likelihood(chooser), policy, games.plies, judge, "{matched:.1%} matched", feed)
    budget = Budget(settings.steps, settings.batch, settings.rate, settings.decay)
    stages = max(min(20, 1 + budget.steps // 200), budget.steps * budget.batch // STAGE_TURNS)
    curve = fit(lesson, budget, sitting, np.random.default_rng(seed), stages)
    plain = policy_network(settings, layout, seed)
    plain.set_weights(policy.get_weights())
    return plain, curve


def _weights(encoder: Any, depth: int) -> Any:
    return encoder.get_layer(f"encoder{depth}").get_weights()


def write_policy(
    layout: str,
    policy: PolicySettings,
    test_turns: int,
    seed: int,
    device: str,
    data: Path,
    checkpoints: Path,
    supervised: Path,
    metrics: Path,
) -> None:
    masters, sitting = Masters.load(data), Sitting("Policy", choose_device(device), checkpoints)
    network, curve = train_policy(masters, Layout.parse(layout), policy, seed, sitting)
    save_model(network, supervised)
    result = score_policy(network, masters.of("test"), test_turns)
    took, matched = duration(curve[-1]["seconds"]), result["matched"]["mean"]
    say(f"Trained the policy in {took}: it matches {matched:.1%} of the test games' moves.")
    write_json(metrics, result | {"weights": network.count_params(), "curve": without_clock(curve)})


def write_head_start(
    saved: Path,
    layout: str,
    policy: PolicySettings,
    test_turns: int,
    seed: int,
    device: str,
    data: Path,
    checkpoints: Path,
    metrics: Path,
) -> None:
    """Two short runs that differ only in where the stem's weights start."""
    masters, results = Masters.load(data), {}
    for start, encoder in (("the encoder", keras.saving.load_model(saved)), ("scratch", None)):
        sitting = Sitting(f"Short policy from {start}", choose_device(device), checkpoints)
        network, _ = train_policy(masters, Layout.parse(layout), policy, seed, sitting, encoder)
        results[start] = score_policy(network, masters.of("test"), test_turns // 2)
    write_json(metrics, results)
