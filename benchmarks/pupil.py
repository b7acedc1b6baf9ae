"""Bundles a run's supervised network as `pupil`, or plays a match with a network's search.

python benchmarks/pupil.py bundle results --games "..." --hardware "two cores" --minutes 110
python benchmarks/pupil.py match results stockfish [--elo 2000 --seconds 0.25 --games 100]
python benchmarks/pupil.py match results rollouts --seconds 0.05

`results` is a run with the play chapter. A match takes only its openings, and the rollout policy,
from there. The search judges by its value alone, as `chessatlas uci --model` does.
"""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1")

import numpy as np

from chessatlas.analysis.records import read_record
from chessatlas.games.scoring.engine import Engine, find_engine
from chessatlas.networks.network import load_network
from chessatlas.opening.anything import open_model
from chessatlas.pipeline.folder import finished
from chessatlas.settings.play import (
    DetourSettings,
    PolicySettings,
    SearchSettings,
    TournamentSettings,
)
from chessatlas.studies.play import places
from chessatlas.studies.play.bundle import Pupil, bundle
from chessatlas.studies.play.engine.players import search_player
from chessatlas.studies.play.growth import Growth
from chessatlas.studies.play.masters import Masters
from chessatlas.studies.play.ratings import Match
from chessatlas.studies.play.records import Supervised
from chessatlas.studies.play.tournament import (
    ROLLOUTS_ONLY,
    VALUE_ONLY,
    engine_player,
    openings,
    play_game,
)


def bundle_run(options):
    card, metrics = places.PLAYERS["supervised"], options.out / "metrics"
    settings = finished(options.out, card, "metrics/play-growth.json", chapter="play")
    with Engine(find_engine(settings["engine"]), 1) as engine:
        record = Pupil(
            games=options.games,
            engine=engine.name,
            hardware=options.hardware,
            minutes=options.minutes,
            policy=PolicySettings(**settings["play"]["policy"]),
            detours=DetourSettings(**settings["play"]["detours"]),
            supervised=read_record(metrics / "play-policy.json", Supervised),
            growth=read_record(metrics / "play-growth.json", Growth),
            remark=options.remark,
        )
    bundle(load_network(options.out / card), record)


def play_share(options, lines, share):
    heads = open_model(options.model).heads
    field = {VALUE_ONLY: search_player(heads, SearchSettings(), None, options.seconds)}
    with ExitStack() as running:
        if options.opponent == "rollouts":
            weights, other = np.load(options.out / places.ROLLOUT), ROLLOUTS_ONLY
            settings = SearchSettings(rollout_share=1.0)
            field[other] = search_player(heads, settings, weights, options.seconds)
        else:
            settings = TournamentSettings(seconds=options.seconds, stockfish_elo=options.elo)
            other, field[other] = engine_player(find_engine(None), settings, running)
        pairs = [(VALUE_ONLY, other), (other, VALUE_ONLY)]
        return [
            play_game(number, *pairs[number % 2], field, lines[number // 2 % len(lines)])
            for number in range(share, options.games, options.jobs)
        ]


def play_match(options):
    lines = openings(Masters.load(options.out / "data").of(options.split))
    with ProcessPoolExecutor(options.jobs) as pool:
        shares = pool.map(partial(play_share, options, lines), range(options.jobs))
        games = [game for share in shares for game in share]
    winners, other = [game.winner for game in games], games[0].black
    match = Match(VALUE_ONLY, other, *map(winners.count, (VALUE_ONLY, None, other)))
    print(f"{match}: {match.score.mean:.1%} ({match.score.low:.1%} to {match.score.high:.1%})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    bundling, playing = commands.add_parser("bundle"), commands.add_parser("match")
    for command, action in ((bundling, bundle_run), (playing, play_match)):
        command.add_argument("out", type=Path, help="a run's output folder")
        command.set_defaults(action=action)
    bundling.add_argument("--games", required=True, help="where they came from")
    bundling.add_argument("--hardware", required=True)
    bundling.add_argument("--minutes", required=True, type=float, help="as the run printed them")
    bundling.add_argument("--remark", default="", help="where training departed from the settings")
    playing.add_argument("opponent", choices=["stockfish", "rollouts"])
    playing.add_argument("--model", default="pupil")
    playing.add_argument("--elo", type=int, default=2000)
    playing.add_argument("--seconds", type=float, default=0.25)
    playing.add_argument("--games", type=int, default=100)
    playing.add_argument("--jobs", type=int, default=os.cpu_count())
    playing.add_argument("--split", choices=["test", "validation"], default="test")
    options = parser.parse_args()
    options.action(options)


if __name__ == "__main__":
    main()
