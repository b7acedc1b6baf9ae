"""The `chessatlas` command."""

import argparse
import os
import signal
import sys

from chessatlas.commands import explain, games, run, similar, strength, uci
from chessatlas.errors import UserError
from chessatlas.startup import collect_seldom


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="chessatlas", description="See what neural networks learn about chess."
    )
    commands = parser.add_subparsers(dest="command", required=True)
    for module in (run, games, explain, similar, strength, uci):
        module.add(commands)
    return parser


def main() -> None:
    collect_seldom()
    if sys.argv[1:2] == ["run"]:
        run.run(sys.argv[2:])
    options = make_parser().parse_args()
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    try:
        options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:  # As in `chessatlas games --fens | head`.
        os._exit(128 + signal.SIGPIPE)
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
    except (UserError, OSError) as error:
        sys.exit(f"Error: {error}")
