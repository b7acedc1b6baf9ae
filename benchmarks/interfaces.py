"""Times the commands but `stack`, the Python entry points and the site's pages, on a run.

python benchmarks/interfaces.py results [--games FILE...] [--rated FILE]

The list and the table of positions are made of every ply of the games, up to a million.
`player` reads `--rated`, and needs a run with the `strength` chapter.
"""

import argparse
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

from playwright.sync_api import sync_playwright
from xopen import xopen

import chessatlas
from chessatlas.project import SAMPLE

FEN = "r1bq1rk1/pp2ppbp/2np1np1/8/3NP3/2N1BP2/PPPQ2PP/R3KB1R w KQ - 3 9"


def report(name, action, rounds=3):
    """The median, after one round that fills the caches."""
    times = []
    for _ in range(1 + rounds):
        started = time.perf_counter()
        result = action()
        times.append(time.perf_counter() - started)
    print(
        f"{statistics.median(times[1:] or times):8.3f} s (first {times[0]:.2f})  {name}", flush=True
    )
    return result


def write_inputs(games, folder):
    """The games' positions as a list and as a table, and twenty games without scores."""
    command = [sys.executable, "-m", "chessatlas", "games", *games, "--fens"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as running:
        fens = [line.partition("\t")[0] for line in islice(running.stdout, 10**6)]
    rows = (f"{fen},{number % 300}" for number, fen in enumerate(fens))
    (folder / "list.fen").write_text("\n".join(fens))
    (folder / "table.csv").write_text("\n".join(["FEN,Evaluation", *rows]))
    with xopen(games[0]) as file:
        first = re.split(r"(?=\[Event )", file.read(200_000))[1:21]
    (folder / "twenty.pgn").write_text(re.sub(r"\{.*?\}", "", "".join(first)))
    return len(fens)


def commands(out, games, rated, folder):
    def timed(*words, given=None, rounds=1):
        command = [sys.executable, *map(str, words)]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, "text": True}
        report(
            " ".join(command[1:]).replace(f"{folder}/", ""),
            lambda: subprocess.run(command, input=given, check=True, **quiet),
            rounds,
        )

    timed("-c", "import chessatlas", rounds=5)
    timed("-m", "chessatlas", "--help", rounds=5)
    timed("-m", "chessatlas", "settings")
    timed("-m", "chessatlas", "run", "-n", "--config", f"out={out}")
    timed("-m", "chessatlas", "games", *games, "--json")
    timed("-m", "chessatlas", "games", *games, "--fens")
    print(f"{write_inputs(games, folder):,} positions:")
    for name in ("list.fen", "table.csv"):
        timed("-m", "chessatlas", "games", folder / name, "--json")
    scoring = "score", folder / "twenty.pgn", "--preset", "club", "--output", folder / "scored.pgn"
    timed("-m", "chessatlas", *scoring, rounds=0)
    if rated:
        timed("-m", "chessatlas", "player", rated, "--out", out, rounds=0)
    timed("-m", "chessatlas", "similar", FEN, "--out", out)
    timed("-m", "chessatlas", "explain", FEN, "--out", out)
    timed("-m", "chessatlas", "uci", "--model", "pupil", given="uci\nisready\ngo nodes 1\n")


def python(out):
    stored = report("positions()", lambda: chessatlas.positions(out))
    fens = report("fens() of 10,000", stored[:10_000].fens)
    report("show() of 12", lambda: chessatlas.show(fens[:12])._repr_html_())
    model = report("load() of small", lambda: chessatlas.load(out / "models" / "small"))
    for some in (fens[:1], fens):
        report(
            f"activations() of {len(some):,}", lambda s=some: model.activations(s, model.layers[-1])
        )
        report(f"reconstruct() of {len(some):,}", lambda s=some: model.reconstruct(s))
    pupil = report("load() of pupil", lambda: chessatlas.load(out / "models" / "pupil"))
    for some in (fens[:1], fens[:2000]):
        report(f"evaluate() of {len(some):,}", lambda s=some: pupil.evaluate(s))
    report("explain()", lambda: pupil.explain(FEN))
    neighbours = report("neighbours()", lambda: chessatlas.neighbours(out), 1)
    report(f"nearest() among {len(stored):,}", lambda: neighbours.nearest(FEN))


def pages(out):
    site = (out / "site").absolute()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        largest = max(site.rglob("*.html"), key=lambda path: path.stat().st_size)
        for path in (
            site / "index.html",
            site / "map.html",
            site / "networks/pupil/gallery.html",
            largest,
            next(site.glob("models/*/*/0.html")),
        ):
            report(f"loading {path.relative_to(site)}", lambda p=path: page.goto(p.as_uri()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--games", nargs="+", default=[SAMPLE])
    parser.add_argument("--rated")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        commands(options.out, options.games, options.rated, Path(folder))
    pages(options.out)
    python(options.out)


if __name__ == "__main__":
    main()
