"""The `chessatlas` command. Each subcommand imports what it needs, so that `--help` is quick."""

import argparse
import json
import os
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from chessatlas.errors import UserError
from chessatlas.project import PROJECT

if TYPE_CHECKING:
    from chessatlas.games.store import Games
    from chessatlas.games.tally import Tally


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="chessatlas", description="See what neural networks learn about chess."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("run", help="build the atlas on all cores; takes Snakemake's options")

    reading = argparse.ArgumentParser(add_help=False)
    reading.add_argument("files", nargs="+", metavar="FILE", help="a file, folder or glob")
    reading.add_argument("--min-elo", type=int, help="for both players; 0 keeps unrated games too")
    reading.add_argument("--speeds", help="the speeds to keep, such as blitz,rapid,classical")
    reading.add_argument("--bots", action="store_true", help="keep bots and engines")

    games = commands.add_parser("games", parents=[reading], help="say which games are kept")
    output = games.add_mutually_exclusive_group()
    output.add_argument("--json", action="store_true", help="print the counts as JSON")
    output.add_argument("--fens", action="store_true", help="print each ply's FEN and score")

    score = commands.add_parser("score", parents=[reading], help="write kept games with scores")
    score.add_argument("--output", required=True, type=Path, help="a new PGN file")
    score.add_argument("--depth", type=int, default=8)
    score.add_argument("--engine", help="a UCI engine, in place of Stockfish")
    return parser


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


def main() -> None:
    if sys.argv[1:2] == ["run"]:
        _run(sys.argv[2:])
    options = _parser().parse_args()
    try:
        {"games": _games, "score": _score}[options.command](options)
        sys.stdout.flush()
    except BrokenPipeError:  # As in `chessatlas games --fens | head`.
        os._exit(128 + signal.SIGPIPE)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except (UserError, OSError) as error:
        sys.exit(f"Error: {error}")
