"""The `chessatlas` command. Each subcommand imports what it needs, so that `--help` is quick."""

import argparse
import json
import os
import signal
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import chessatlas
from chessatlas.arguments import make_parser
from chessatlas.errors import UserError
from chessatlas.project import PROJECT
from chessatlas.startup import import_keras

if TYPE_CHECKING:
    from chessatlas.games.store import Games
    from chessatlas.games.tally import Tally


def _run(arguments: list[str]) -> None:
    workflow = ["--snakefile", str(PROJECT / "Snakefile"), "--cores", "all"]
    os.execv(sys.executable, [sys.executable, "-m", "snakemake", *workflow, *arguments])


def _read(options: argparse.Namespace, tally: "Tally") -> Iterator["Games"]:
    from chessatlas.games.filters import GameFilter
    from chessatlas.games.reader import read_games
    from chessatlas.pipeline.inputs import find_files
    from chessatlas.pipeline.settings import resolve

    given = {"min_elo": options.min_elo, "speeds": options.speeds, "bots": options.bots}
    settings = resolve({key: value for key, value in given.items() if value is not None})
    wanted = GameFilter(settings["min_elo"], tuple(settings["speeds"]), settings["bots"])
    return read_games(find_files(options.files), wanted, tally)


def _games(options: argparse.Namespace) -> None:
    from chessatlas.games.tally import Tally

    tally = Tally()
    if options.fens:
        # All is read first, so that a bad file prints nothing but its error.
        for games in list(_read(options, tally)):
            sys.stdout.buffer.writelines(games.fen_lines())
    else:
        plies = sum(games.plies for games in _read(options, tally))
        print(json.dumps(tally.summary(plies)) if options.json else tally.describe(plies))


def _score(options: argparse.Namespace) -> None:
    from chessatlas.games.annotate import write_scored
    from chessatlas.games.scoring import require_engine
    from chessatlas.games.store import Games
    from chessatlas.games.tally import Tally
    from chessatlas.pipeline.settings import resolve

    if options.output.exists():
        raise UserError(f"{options.output} exists already. Name a new file.")
    depth, program = resolve({"depth": options.depth})["depth"], require_engine(options.engine)
    games = Games.concatenate(list(_read(options, tally := Tally())))
    print(tally.describe(games.plies))
    write_scored(games, program, depth, options.output)


def _similar(options: argparse.Namespace) -> None:
    from chessatlas.board.planes import from_fens

    asked = filter(str.strip, sys.stdin) if options.fen == ["-"] else [" ".join(options.fen)]
    if isinstance(asked, list):
        from_fens(asked)  # So that a bad one is refused before the slow loading.
    import_keras()
    neighbours = chessatlas.neighbours(options.out, options.model)
    for fen in asked:
        found = neighbours.nearest(fen, options.count)
        lines = ("{fen}\t{distance:.3f}\t{game}".format(**record) for record in found)
        print(json.dumps(found) if options.json else "\n".join(lines), flush=True)


def _stack(options: argparse.Namespace) -> None:
    from chessatlas.studies.stacking.comparison import compare
    from chessatlas.studies.stacking.estimator import EvolvedStack
    from chessatlas.studies.stacking.examples import read_examples
    from chessatlas.studies.stacking.folds import rmse

    shape = options.grid, options.population, options.generations, options.size_limit
    features, target, groups = read_examples(
        options.table, options.target, options.group, options.ignore
    )
    search = EvolvedStack(*shape, random_state=options.seed)
    predictions = compare(search, features, target, groups, options.folds, "Stacking")
    errors = {name: rmse(predicted, target) for name, predicted in predictions.items()}
    lines = (f"{error:10.4g}  {name}" for name, error in errors.items())
    print(json.dumps(errors) if options.json else "\n".join([f"{'RMSE':>10}  Learner", *lines]))


def _player(options: argparse.Namespace) -> None:
    from chessatlas.pipeline.folder import finished
    from chessatlas.pipeline.inputs import find_files
    from chessatlas.studies.strength.estimate import describe_all, describe_one, estimate

    needed = (f"metrics/strength-{part}.json" for part in ("portraits", "rating", "style"))
    finished(options.out, *needed, chapter="strength")
    found = estimate(options.out, find_files(options.files), options.name)
    if options.name is None:
        print(json.dumps(found) if options.json else describe_all(found))
    else:
        print(json.dumps(found[0]) if options.json else describe_one(found[0]))


def _uci(options: argparse.Namespace) -> None:
    from chessatlas.pipeline.folder import finished
    from chessatlas.studies.play.settings import SearchSettings
    from chessatlas.studies.play.uci import Session

    needed = "supervised.keras", "reinforced.keras", "value.keras", "rollout.npy"
    play = finished(options.out, *(f"models/play/{name}" for name in needed), chapter="play")[
        "play"
    ]
    policy, search = options.policy or play["searched_policy"], SearchSettings(**play["search"])
    Session(options.out / "models" / "play", policy, search).serve(sys.stdin)


COMMANDS = {
    "games": _games,
    "score": _score,
    "similar": _similar,
    "stack": _stack,
    "player": _player,
    "uci": _uci,
}


def main() -> None:
    if sys.argv[1:2] == ["run"]:
        _run(sys.argv[2:])
    options = make_parser().parse_args()
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    try:
        COMMANDS[options.command](options)
        sys.stdout.flush()
    except BrokenPipeError:  # As in `chessatlas games --fens | head`.
        os._exit(128 + signal.SIGPIPE)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except (UserError, OSError) as error:
        sys.exit(f"Error: {error}")
