"""Policy gradient on games against a pool of the policy's earlier selves."""

from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops
from scipy.special import softmax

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
from chessatlas.studies.play.training.lookahead import worth
from chessatlas.studies.play.training.matching import opinions, scored
from chessatlas.studies.play.training.network import (
    for_training,
    load_keras,
    on_bitboards,
    on_turns,
    predict,
)
from chessatlas.studies.play.training.self_play import Played, Policy, play_games
from chessatlas.studies.play.training.turns import WIDTH, Packed, Turns

TURNS_PER_GAME = 110  # A little under what is usual.
TEMPERATURE = 0.5  # Of the lots, so that the games are more like those of first choices.
WEIGHED_MOVES, LEAST_PRIOR = 4, 0.01
STEP_SIZE, LONGEST_STEP = 15.0, 4.0  # In logits: for an advantage of 1, and at most.


def hindsight(played: Played, values: Floats, trace: float) -> Floats:
    """For each ply, how much better the game went for its mover than the next value promised.

    `values` are the mover's, before each ply. With a `trace` of 1 this is the outcome less that
    promise. A lower one looks less far ahead, which is much less noisy (Sutton's λ-return).
    """
    owners, ply = played.moves.locate(np.arange(len(values)))
    for_white, longest, fading = np.where(ply % 2, -1, 1), played.moves.lengths.max(), trace**0.5
    prospects = np.tile(played.outcomes, (longest + 1, 1))
    prospects[ply, owners] = for_white * values
    ahead = prospects.copy()
    for at in reversed(range(longest)):
        ahead[at] = (1 - fading) * prospects[at + 1] + fading * ahead[at + 1]
    return np.asarray((ahead[:-1] - prospects[1:])[ply, owners] * for_white, np.float32)


def improved(log_priors: Floats, worths: Floats) -> Floats:
    """The policy after one step of the natural policy gradient, which has a closed form.

    A move whose worth is NaN counts as average, as in Hessel et al.'s Muesli.
    """
    weights = np.where(np.isnan(worths), 0, np.exp(log_priors) + 1e-9)
    advantages = worths - np.average(np.nan_to_num(worths), 1, weights, keepdims=True)
    steps = np.nan_to_num(STEP_SIZE * advantages).clip(-LONGEST_STEP, LONGEST_STEP)
    return np.asarray(softmax(log_priors + steps, axis=1), np.float32)


class Improvement(Objective):
    """The value is held to what it was, since the trunk below it moves."""

    def __init__(self, chooser: keras.Model) -> None:
        super().__init__()
        self.chooser = chooser

    def call(self, inputs: Any) -> Any:
        planes, choices, better, baseline = inputs
        log_probabilities, values = self.chooser([planes, choices])
        return ops.mean(ops.square(values - baseline) - ops.sum(better * log_probabilities, 1))


def targets(
    played: Played, chooser: keras.Model, player: keras.Model, trace: float, batch: int
) -> tuple[Turns, Floats, Floats]:
    """Each ply, with a better policy than the supervised one, and with the supervised value.

    `chooser` and `player` are the supervised network, on turns and on bitboards. Beside the move
    played, the likeliest others are weighed, since one move a position is too noisy.
    """

    def value(planes: Packed) -> Floats:
        return np.asarray(predict(player, planes, batch=batch)[1])

    turns = Turns.at(played.games, np.arange(len(played.moves.values)))
    log_priors, values = predict(chooser, turns.planes, turns.choices, batch=batch)
    least = np.sort(log_priors)[:, -WEIGHED_MOVES, None].clip(min=np.log(LEAST_PRIOR))
    plies, choices = np.nonzero((log_priors >= least) | (np.arange(WIDTH) == 0))
    worths = np.full_like(log_priors, np.nan)
    worths[plies, choices] = worth(played.games, plies, turns.moves[plies, choices], value)
    worths[:, 0] += hindsight(played, values, trace)
    return turns, improved(log_priors, worths), values


def reinforce(
    supervised: Path, settings: ReinforcementSettings, half: bool, seed: int, sitting: Sitting
) -> tuple[keras.Model, list[Round], Played]:
    """Each round plays one earlier version, and then learns from those games once."""
    policy, rival = (for_training(load_keras(supervised), half, sitting.device) for _ in range(2))
    chooser, rivals_chooser, at_first = on_turns(policy), on_turns(rival), policy.get_weights()
    rivals_player = on_bitboards(rival)
    latest: Point = {}  # Its loss only falls, so that the last round is the one that is kept.
    pool = sitting.checkpoints
    assert pool
    batch = settings.batch if sitting.device == "gpu" else 32  # Few games last long.

    def as_policy(model: keras.Model) -> Policy:
        return lambda at: predict(model, at.planes, at.choices, batch=batch)[0] / TEMPERATURE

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

        rival.set_weights(at_first)
        turns, better, values = targets(
            played, rivals_chooser, rivals_player, settings.trace, batch
        )
        some = np.resize(rng.permutation(len(turns)), len(wanted))
        return turns.planes[some], turns.choices[some], better[some], values[some]

    budget = Budget(settings.rounds * settings.steps, settings.batch, settings.rate)
    note = "scoring {score:.0%} against version {rival}"
    lesson = Lesson(Improvement(chooser), policy, budget.batch, latest.copy, note, feed)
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
