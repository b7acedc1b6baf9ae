"""The supervised trainings, as jobs."""

import shutil
from pathlib import Path

import keras

from chessatlas.analysis.intervals import mean_by_game
from chessatlas.analysis.records import write_record
from chessatlas.games.sampling import some_plies
from chessatlas.games.scores import NO_SCORE
from chessatlas.models.device import choose_device
from chessatlas.models.layout import Layout
from chessatlas.models.loop import Point, Sitting
from chessatlas.models.saving import save_model
from chessatlas.networks.card import CONTROL
from chessatlas.networks.network import load_network
from chessatlas.progress import duration, say
from chessatlas.settings.play import PolicySettings
from chessatlas.studies.play.detours import Detours
from chessatlas.studies.play.masters import Masters
from chessatlas.studies.play.records import HeadStart, Stage, Supervised
from chessatlas.studies.play.training.matching import opinions, ranks, scored
from chessatlas.studies.play.training.network import load_keras
from chessatlas.studies.play.training.saving import exported, save_player
from chessatlas.studies.play.training.supervised import train_network


def train_policy(
    masters: Masters,
    detours: Detours,
    layout: Layout,
    policy: PolicySettings,
    value_width: int,
    test_turns: int,
    seed: int,
    sitting: Sitting,
    snapshots: Path,
) -> tuple[keras.Model, Supervised, list[Point]]:
    """Leaves a few earlier states in `snapshots`, named by the positions that they had seen."""

    def keep(step: int, network: keras.Model) -> None:
        # A job that goes on from a checkpoint passes these steps again, with later weights.
        if not (path := snapshots / f"{step * policy.batch}.keras").exists():
            save_model(network, path)

    network, curve = train_network(
        masters, detours, layout, policy, value_width, seed, sitting, keep=keep
    )
    games, test = masters.of("train"), masters.of("test")
    places = some_plies(test, test_turns)
    result = Supervised(
        test=scored(opinions(network, test, places), test, places),
        weights=network.count_params(),
        games=len(games),
        game_positions=games.plies,
        detour_positions=len(detours.moves.values),
        scored_positions=int((games.scores.values != NO_SCORE).sum()),
        curve=[Stage(int(point["positions"]), point["matched"]) for point in curve],
    )
    return network, result, curve


def export_snapshots(snapshots: Path, folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    for path in snapshots.glob("[0-9]*.keras"):
        exported(load_keras(path), path.stem, "").save(folder / path.stem)


def write_policy(
    detours: list[Path],
    layout: str,
    policy: PolicySettings,
    value_width: int,
    test_turns: int,
    seed: int,
    device: str,
    data: Path,
    checkpoints: Path,
    card: Path,
    snapshots: Path,
    metrics: Path,
) -> None:
    network, result, curve = train_policy(
        Masters.for_training(data),
        Detours.concatenate([Detours.none(), *map(Detours.load, detours)]),
        *(Layout.parse(layout), policy, value_width, test_turns, seed),
        Sitting("Policy", choose_device(device), checkpoints),
        checkpoints,
    )
    save_player(network, card.parent, f"This run's own network. {result.about}")
    load_network(card).shuffled(seed).save(card.parent / CONTROL)
    export_snapshots(checkpoints, snapshots)
    took, matched = duration(curve[-1]["seconds"]), result.test.matched.mean
    say(f"Trained the policy in {took}: it matches {matched:.1%} of the test games' moves.")
    write_record(metrics, result)


def write_head_start(
    saved: Path,
    layout: str,
    policy: PolicySettings,
    value_width: int,
    test_turns: int,
    seed: int,
    device: str,
    data: Path,
    checkpoints: Path,
    metrics: Path,
) -> None:
    """Two short runs on the games alone, which differ only in where the stem's weights start."""
    masters, found = Masters.for_training(data), []
    places = some_plies(test := masters.of("test"), test_turns // 2)
    for start, encoder in (("the encoder", keras.saving.load_model(saved)), ("scratch", None)):
        sitting = Sitting(f"Short policy from {start}", choose_device(device), checkpoints)
        network, _ = train_network(
            masters,
            Detours.none(),
            Layout.parse(layout),
            policy,
            value_width,
            seed,
            sitting,
            encoder,
        )
        found.append(opinions(network, test, places))
    hits = [1.0 * (ranks(one) == 1) for one in found]
    gain = mean_by_game(hits[0] - hits[1], test.moves.locate(places)[0])
    write_record(
        metrics, HeadStart(scored(found[0], test, places), scored(found[1], test, places), gain)
    )
