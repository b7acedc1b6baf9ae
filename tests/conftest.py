import re

import pytest

from helpers import chessatlas, sample_games

HOSTILE = '<b>Bold</b> | {{ 7*7 }} [x](y) \\"*É*\\" <script>oops()</script>'


@pytest.fixture(scope="session")
def hostile_name():
    return HOSTILE.replace("\\", "")


@pytest.fixture(scope="session")
def smoke(tmp_path_factory):
    """The output folder of one whole run, on games whose names would break a careless page."""
    folder = tmp_path_factory.mktemp("smoke")
    text = re.sub(r'\[White ".*"\]', lambda _: f'[White "{HOSTILE}"]', "".join(sample_games(450)))
    (folder / "=Round #3 <é> {x}.pgn").write_text(text + '[WhiteElo "1"]\n\n1. e4 *\n')
    (folder / "my.yaml").write_text(
        "models:\n  mine: {layout: 3x2-5|12|_relu_relu, recipe: thesis}\n  compact: null\n"
        "structures:\n  '<i>Mine</i> | *x*': 8/pp6/8/8/8/8/PP6/4K3 w - - 0 1\n"
    )
    (folder / "mine.py").write_text(
        "from chess import popcount, square\n\n"
        "def crowded_board(board):\n    'Thirty <men> | or *more*.'\n"
        "    return popcount(board.occupied) >= 30\n"
    )
    result = chessatlas(
        *("run", "--configfile", "my.yaml", "--config", "games==Round #3 <é> {x}.pgn"),
        *("--config", "preset=smoke", "out=2024.10", "chapters=sweeps", "concepts=mine.py"),
        cwd=folder,
    )
    assert result.returncode == 0, result.stderr
    return folder / "2024.10"


def pytest_terminal_summary(terminalreporter):
    for report in terminalreporter.stats.get("skipped", []):
        terminalreporter.write_line(f"SKIPPED {report.nodeid}: {report.longrepr[2]}")
