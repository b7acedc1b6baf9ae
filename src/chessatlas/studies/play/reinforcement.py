"""Policy gradient on games against a pool of the policy's earlier selves."""

from pathlib import Path
from typing import Any

import keras
import numpy as np
from keras import ops

from chessatlas.board.balance import movers_balances
from chessatlas.board.planes import Floats
from chessatlas.files import replacing, write_json
from chessatlas.models.device import choose_device
from chessatlas.models.loop import Budget, Lesson, Objective, Point, Sitting, fit, without_clock
from chessatlas.models.saving import save_model
from chessatlas.studies.play.masters import Masters, turns_at
from chessatlas.studies.play.networks import on_turns, predict
from chessatlas.studies.play.rollout import MATERIAL_SCALE
from chessatlas.studies.play.self_play import Played, Policy, play_games
from chessatlas.studies.play.settings import ReinforcementSettings
from chessatlas.studies.play.supervised import score_policy

LEEWAY = 0.2
TURNS_PER_GAME = 55  # A little under what each side usually gets.


def advantages(played: Played, trace: float) -> Floats:
    """For each ply, how much better the game went for its mover than the material promised.

    With a `trace` of 1 this is the outcome less that baseline. A lower one looks less far ahead,
    which gives a much less noisy gradient (Schulman et al.'s generalised advantage).
    """
    moves, places = played.moves, np.arange(len(played.moves.values))
    owners, ply = moves.locate(places)
    balance = movers_balances(played.games.positions_before(places)) * (1 - 2 * (ply % 2))
    prospects = np.tile(played.outcomes[:, None], moves.lengths.max() + 2)
    prospects[owners, ply] = balance / (abs(balance) + MATERIAL_SCALE)
    ahead = prospects.copy()
    for at in reversed(range(moves.lengths.max())):
        ahead[:, at] = (1 - trace) * prospects[:, at + 2] + trace * ahead[:, at + 2]
    return np.asarray((ahead - prospects)[owners, ply] * (1 - 2 * (ply % 2)), np.float32)


class PolicyGradient(Objective):
    """A move's probability follows its advantage, but only so far from what it was in the game.

    That limit is Schulman et al.'s (PPO). Without it the policy collapses within a few rounds.
    """

    def __init__(self, chooser: keras.Model) -> None:
        super().__init__()
        self.chooser = chooser

    def call(self, inputs: Any) -> Any:
        views, choices, as_played, advantage = inputs
        ratio = ops.exp(self.chooser([views, choices])[:, 0] - as_played)
        limited = ops.clip(ratio, 1 - LEEWAY, 1 + LEEWAY)
        return -ops.mean(ops.minimum(ratio * advantage, limited * advantage))


def _as_policy(chooser: keras.Model) -> Policy:
    return lambda turns: np.asarray(predict(chooser, turns.views, turns.choices))


def reinforce(
    supervised: Path, settings: ReinforcementSettings, seed: int, sitting: Sitting
) -> tuple[keras.Model, list[Point], Played]:
    """Each round plays one earlier version, and then learns from those games once."""
    policy, rival = keras.saving.load_model(supervised), keras.saving.load_model(supervised)
    chooser, rivals_chooser = on_turns(policy), on_turns(rival)
    latest: Point = {}  # Its loss only falls, so that the last round is the one that is kept.
    pool = sitting.checkpoints
    assert pool

    def feed(round_: int, wanted: Any) -> Any:
        rng = np.random.default_rng([seed, round_])
        with replacing(pool / f"pool-{round_}.npz") as scratch:
            np.savez(scratch, *policy.get_weights())
        # Every other round is against the supervised policy, which shows the progress.
        earlier = int(rng.integers(round_ + 1)) * (round_ % 2)
        with np.load(pool / f"pool-{earlier}.npz") as stored:
            rival.set_weights(list(stored.values()))
        is_white = np.arange(2 + len(wanted) // TURNS_PER_GAME) % 2 == 0
        played = play_games(_as_policy(chooser), _as_policy(rivals_chooser), is_white, rng)
        played.save(pool / f"games-{round_}.npz")
        score = (1 + np.where(is_white, played.outcomes, -played.outcomes).mean()) / 2
        latest.update(loss=-round_, rival=earlier, score=float(score))

        owners, ply = played.moves.locate(np.arange(len(played.moves.values)))
        own = np.flatnonzero((ply % 2 == 0) == is_white[owners])
        places = np.resize(rng.permutation(own), len(wanted))
        turns, weights = turns_at(played.games, places), advantages(played, settings.trace)[places]
        as_played = predict(chooser, turns.views, turns.choices)[:, 0]
        return (
            turns.views,
            turns.choices,
            as_played,
            (weights - weights.mean()) / (weights.std() + 1e-6),
        )

    budget = Budget(settings.rounds * settings.steps, settings.batch, settings.rate)
    note = "scoring {score:.0%} against version {rival}"
    lesson = Lesson(PolicyGradient(chooser), policy, budget.batch, latest.copy, note, feed)
    curve = fit(lesson, budget, sitting, np.random.default_rng(seed), settings.rounds)
    rounds = [Played.load(pool / f"games-{round_}.npz") for round_ in range(settings.rounds)]
    return policy, curve, Played.concatenate(rounds)


def write_reinforced(
    supervised: Path,
    reinforcement: ReinforcementSettings,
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
    policy, curve, played = reinforce(supervised, reinforcement, seed, sitting)
    save_model(policy, reinforced)
    played.save(self_play)
    result = score_policy(policy, Masters.load(data).of("test"), test_turns // 2)
    write_json(metrics, result | {"games": len(played), "curve": without_clock(curve)})
