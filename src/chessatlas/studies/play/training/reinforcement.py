"""Policy gradient on games against a pool of the policy's earlier selves."""

from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops

from chessatlas.analysis.records import write_record
from chessatlas.board.planes import Floats
from chessatlas.files import replacing
from chessatlas.games.sampling import some_plies
from chessatlas.models.device import choose_device
from chessatlas.models.loop import Budget, Lesson, Objective, Point, Sitting, fit
from chessatlas.models.saving import save_model
from chessatlas.settings.play import ReinforcementSettings
from chessatlas.studies.play.masters import Masters
from chessatlas.studies.play.records import Reinforced, Round
from chessatlas.studies.play.training.matching import opinions, scored
from chessatlas.studies.play.training.network import for_training, load_keras, on_turns, predict
from chessatlas.studies.play.training.self_play import Played, Policy, play_games
from chessatlas.studies.play.training.turns import Turns

LEEWAY = 0.2
TURNS_PER_GAME = 55  # A little under what each side usually gets.


def advantages(played: Played, values: Floats, trace: float) -> Floats:
    """For each ply, how much better the game went for its mover than its value promised.

    `values` are the mover's, before each ply. With a `trace` of 1 this is the outcome less that
    baseline. A lower one looks less far ahead, which gives a much less noisy gradient (Schulman
    et al.'s generalised advantage).
    """
    owners, ply = played.moves.locate(np.arange(len(values)))
    for_white, longest, fading = np.where(ply % 2, -1, 1), played.moves.lengths.max(), trace**0.5
    prospects = np.tile(played.outcomes, (longest + 1, 1))
    prospects[ply, owners] = for_white * values
    ahead = prospects.copy()
    for at in reversed(range(longest)):
        ahead[at] = (1 - fading) * prospects[at + 1] + fading * ahead[at + 1]
    return np.asarray((ahead - prospects)[ply, owners] * for_white, np.float32)


class PolicyGradient(Objective):
    """A move's probability follows its advantage, but only so far from what it was in the game.

    That limit is Schulman et al.'s (PPO). Without it the policy collapses within a few rounds.
    The value is held to what it was, since the trunk below it moves.
    """

    def __init__(self, chooser: keras.Model) -> None:
        super().__init__()
        self.chooser = chooser

    def call(self, inputs: Any) -> Any:
        planes, choices, as_played, advantage, baseline = inputs
        log_probabilities, values = self.chooser([planes, choices])
        ratio = ops.exp(log_probabilities[:, 0] - as_played)
        limited = ops.clip(ratio, 1 - LEEWAY, 1 + LEEWAY)
        gain = ops.minimum(ratio * advantage, limited * advantage)
        return ops.mean(ops.square(values - baseline) - gain)


def reinforce(
    supervised: Path, settings: ReinforcementSettings, half: bool, seed: int, sitting: Sitting
) -> tuple[keras.Model, list[Round], Played]:
    """Each round plays one earlier version, and then learns from those games once."""
    policy, rival = (for_training(load_keras(supervised), half, sitting.device) for _ in range(2))
    chooser, rivals_chooser, at_first = on_turns(policy), on_turns(rival), policy.get_weights()
    latest: Point = {}  # Its loss only falls, so that the last round is the one that is kept.
    pool = sitting.checkpoints
    assert pool
    batch = settings.batch if sitting.device == "gpu" else 32  # Few games last long.

    def as_policy(model: keras.Model) -> Policy:
        return lambda turns: np.asarray(predict(model, turns.planes, turns.choices, batch=batch)[0])

    def feed(round_: int, wanted: Any) -> Any:
        rng = np.random.default_rng([seed, round_])
        with replacing(pool / f"pool-{round_}.npz") as scratch:
            np.savez(scratch, *policy.get_weights())
        # Every other round is against the supervised policy, which shows the progress.
        earlier = int(rng.integers(round_ + 1)) if round_ % 2 else 0
        with np.load(pool / f"pool-{earlier}.npz") as stored:
            rival.set_weights(list(stored.values()))
        is_white = np.arange(2 + len(wanted) // TURNS_PER_GAME) % 2 == 0
        played = play_games(as_policy(chooser), as_policy(rivals_chooser), is_white, rng)
        played.save(pool / f"games-{round_}.npz")
        score = (1 + np.where(is_white, played.outcomes, -played.outcomes).mean()) / 2
        latest.update(loss=-round_, rival=earlier, score=float(score))

        owners, ply = played.moves.locate(every := np.arange(len(played.moves.values)))
        turns = Turns.at(played.games, every)
        rival.set_weights(at_first)  # The supervised value is the baseline.
        values = predict(rivals_chooser, turns.planes, turns.choices, batch=batch)[1]
        own = np.resize(rng.permutation(every[(ply % 2 == 0) == is_white[owners]]), len(wanted))
        turns, weights = turns[own], advantages(played, values, settings.trace)[own]
        weights = (weights - weights.mean()) / (weights.std() + 1e-6)
        return turns.planes, turns.choices, as_policy(chooser)(turns)[:, 0], weights, values[own]

    budget = Budget(settings.rounds * settings.steps, settings.batch, settings.rate)
    note = "scoring {score:.0%} against version {rival}"
    lesson = Lesson(PolicyGradient(chooser), policy, budget.batch, latest.copy, note, feed)
    curve = fit(lesson, budget, sitting, np.random.default_rng(seed), settings.rounds)
    games = [Played.load(pool / f"games-{round_}.npz") for round_ in range(settings.rounds)]
    (plain := load_keras(supervised)).set_weights(policy.get_weights())
    return plain, [Round(int(p["rival"]), p["score"]) for p in curve], Played.concatenate(games)


def write_reinforced(
    supervised: Path,
    reinforcement: ReinforcementSettings,
    half: bool,
    test_turns: int,
    seed: int,
    device: str,
    data: Path,
    checkpoints: Path,
    reinforced: Path,
    self_play: Path,
    metrics: Path,
) -> None:
    sitting = Sitting("Self-play", choose_device(device), checkpoints)
    policy, rounds, played = reinforce(supervised, reinforcement, half, seed, sitting)
    save_model(policy, reinforced)
    played.save(self_play)
    places = some_plies(test := Masters.load(data).of("test"), test_turns // 2)
    matching = scored(opinions(policy, test, places), test, places)
    write_record(metrics, Reinforced(matching, len(played), rounds))
