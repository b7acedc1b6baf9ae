import functools
import http.server
import os
import re
import threading
from pathlib import Path

import pytest

from browsers import browser, launch, page  # noqa: F401
from chessatlas import load
from helpers import HAS_CAIRO, chessatlas, sample_games
from networks import ENCODER, save_lc0, save_onnx

HOSTILE = '<b>Bold</b> | {{ 7*7 }} [x](y) \\"*É*\\" <script>oops()</script>'

# The tests start hundreds of jobs, and each would compile our source anew.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(scope="session")
def hostile_name():
    return HOSTILE.replace("\\", "")


@pytest.fixture(scope="session")
def smoke(tmp_path_factory):
    """The output folder of one whole run, on games whose names would break a careless page.

    With `CHESSATLAS_SMOKE=FOLDER` the run is kept there, and the next one redoes only what changed.
    """
    folder = Path(os.environ.get("CHESSATLAS_SMOKE") or tmp_path_factory.mktemp("smoke"))
    folder.mkdir(exist_ok=True)
    text = re.sub(r'\[White ".*"\]', lambda _: f'[White "{HOSTILE}"]', "".join(sample_games(450)))
    (folder / "=Round #3 <é> {x}.pgn").write_text(text + '[WhiteElo "1"]\n\n1. e4 *\n')
    (folder / "my.yaml").write_text(
        "models:\n  mine: {layout: 3x2-5|12|_relu_relu, recipe: thesis}\n  compact: null\n"
        "  large: {layout: 3x3-16|3x3-12|2x2-14|relu_sigmoid}\n"
        "  theirs: {file: their net.onnx, layers: [/stem/Relu, sum], encoder: 'my.py:encode'}\n"
        "strength_games: sample\nfacts: my_facts.py\n"
        "dictionary_layers: {pupil: [block4], small: [encoder1]}\n"
        "structures:\n  '<i>Mine</i> | *x*': 8/pp6/8/8/8/8/PP6/4K3 w - - 0 1\n"
    )
    save_onnx(folder / "their net.onnx")
    (folder / "my.py").write_text(ENCODER)
    (folder / "my_facts.py").write_text(
        "def either_king(board):\n    'A <king>.'\n    return board.kings\n"
    )
    chapters = "chapters=sweeps,strength,play" + ",print" * HAS_CAIRO
    (folder / "mine.py").write_text(
        "from chess import popcount, square\n\n"
        "def crowded_board(board):\n    'Thirty <men> | or *more*.'\n"
        "    return popcount(board.occupied) >= 30\n"
    )
    result = chessatlas(
        *(
            "run",
            "all",
            "zip",
            "--configfile",
            "my.yaml",
            "--config",
            "games==Round #3 <é> {x}.pgn",
        ),
        *("--config", "preset=smoke", "out=2024.10", chapters, "concepts=mine.py"),
        cwd=folder,
    )
    assert result.returncode == 0, result.stderr
    return folder / "2024.10"


@pytest.fixture(scope="session")
def player(tmp_path_factory):
    """A tiny network of Leela's kind, from a run that has only one more, called `other`."""
    folder = tmp_path_factory.mktemp("player")
    save_lc0(folder / "tiny.pb.gz")
    save_lc0(folder / "other.pb.gz", blocks=1, seed=1)
    (folder / "a.pgn").write_text("".join(sample_games(150, scores=False)))
    settings = (
        "preset=smoke",
        "games=a.pgn",
        "networks=tiny.pb.gz,other.pb.gz",
        "models=none",
        "engine=/none",
    )
    result = chessatlas("run", "--config", *settings, cwd=folder)
    assert result.returncode == 0, result.stderr
    return load(folder / "results/models/tiny")


@pytest.fixture(scope="session")
def served(smoke):
    """The site under a sub-path of a web server."""

    class Quiet(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    handler = functools.partial(Quiet, directory=smoke)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/site/"
        server.shutdown()


@pytest.fixture(params=["file", "server"])
def base(request, smoke):
    return (
        request.getfixturevalue("served")
        if request.param == "server"
        else (smoke / "site").as_uri() + "/"
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a run go to the same worker, so that it is made once."""
    for item in items:
        for run in {"smoke", "finished", "trained", "player"}.intersection(item.fixturenames):
            item.add_marker(pytest.mark.xdist_group(run))


def pytest_terminal_summary(terminalreporter):
    for report in terminalreporter.stats.get("skipped", []):
        terminalreporter.write_line(f"SKIPPED {report.nodeid}: {report.longrepr[2]}")
