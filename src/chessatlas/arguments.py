"""What the `chessatlas` command takes."""

import argparse
from collections.abc import Callable
from pathlib import Path


def make_parser() -> argparse.ArgumentParser:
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

    finished = argparse.ArgumentParser(add_help=False)
    finished.add_argument("--out", type=Path, default=Path("results"), help="a run's folder")
    as_json = argparse.ArgumentParser(add_help=False)
    as_json.add_argument("--json", action="store_true", help="print JSON")

    similar = commands.add_parser(
        "similar", parents=[finished, as_json], help="list the stored positions nearest to one"
    )
    similar.add_argument("fen", nargs="+", metavar="FEN", help="or - for one on each line of input")
    similar.add_argument("--model", help="whose code is compared")
    similar.add_argument("--count", type=_at_least(1), default=10)

    stack = commands.add_parser("stack", parents=[as_json], help="evolve an ensemble for a table")
    stack.add_argument("table", type=Path, metavar="TABLE.csv")
    stack.add_argument("--target", required=True, metavar="COLUMN")
    stack.add_argument(
        "--group", metavar="COLUMN", help="keeps rows that belong together in a fold"
    )
    stack.add_argument("--ignore", nargs="+", action="extend", default=[], metavar="COLUMNS")
    stack.add_argument("--folds", type=_at_least(2), default=5, help="outer folds")
    stack.add_argument(
        "--grid", choices=["compact", "paper", "everything", "quick"], default="compact"
    )
    stack.add_argument("--population", type=_at_least(2), default=12)
    stack.add_argument("--generations", type=_at_least(0), default=20)
    stack.add_argument("--size-limit", type=_at_least(1), help="the most learners in an ensemble")
    stack.add_argument("--seed", type=_at_least(0), default=0)

    player = commands.add_parser(
        "player", parents=[finished, as_json], help="estimate ratings and styles from games"
    )
    player.add_argument("files", nargs="+", metavar="FILE", help="a file, folder or glob")
    player.add_argument("--name", help="one player, in place of all with enough games")

    uci = commands.add_parser("uci", parents=[finished], help="play, as an engine for a chess GUI")
    uci.add_argument("--policy", choices=["reinforced", "supervised"])
    return parser


def _at_least(least: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if int(text) < least:
            raise argparse.ArgumentTypeError(f"it must be {least} or more")
        return int(text)

    return whole_number
