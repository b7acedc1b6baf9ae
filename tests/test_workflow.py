"""The commands that users type."""

import csv
import json
import os
import re
import subprocess
import sys
from html import unescape

import chess
import numpy as np
import pytest
from sklearn.metrics import f1_score

import chessatlas as package
from chessatlas.board.planes import to_placement, to_planes
from chessatlas.files import read_json
from chessatlas.games.positions import load_positions
from helpers import (
    CASES,
    ROOT,
    chessatlas,
    error_line,
    fens_of,
    needs_stockfish,
    read,
    sample_games,
    tiny_models,
)


def planned_rules(smoke, *settings):
    result = chessatlas("run", "-n", "--config", f"out={smoke}", *settings)
    assert result.returncode == 0, result.stderr
    return dict(re.findall(r"(?m)^(\w+) +(\d+)$", result.stdout + result.stderr))


def test_games_command():
    result = chessatlas("games", CASES / "skip" / "low-elo.pgn", "--json")
    assert json.loads(result.stdout) == {
        "read": 7,
        "kept": 6,
        "plies": 242,
        "skipped": {"low Elo": 1},
    }
    result = chessatlas("games", CASES / "skip" / "elo-empty.pgn", "--json", "--min-elo", "0")
    assert json.loads(result.stdout)["kept"] == 7
    lines = chessatlas("games", CASES / "clean.pgn", "--fens").stdout.splitlines()
    assert lines[0] == "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1\t17"
    assert [line.split("\t")[1] for line in lines[36:38]] == ["#1", ""]


def test_a_bad_file_is_one_line_and_no_output(tmp_path):
    files = CASES / "clean.pgn", CASES / "refuse" / "truncated.pgn.zst"
    result = chessatlas("games", *files, "--fens")
    assert "truncated.pgn.zst" in error_line(result)
    assert result.stdout == ""
    result = chessatlas("run", "--config", f"games={files[1]}", cwd=tmp_path)
    assert "truncated.pgn.zst: the file is incomplete" in error_line(result)
    assert not [path for path in (tmp_path / "results" / "data").rglob("*") if path.is_file()]


@pytest.mark.parametrize(
    ("setting", "words"),
    [("min_ello=3", "min_ello"), ("games=gone.pgn", "gone.pgn"), ("out=.", "already holds `site`")],
)
def test_a_bad_command_writes_nothing(setting, words, tmp_path):
    (tmp_path / "site").mkdir()
    assert words in error_line(chessatlas("run", "--config", setting, cwd=tmp_path))
    assert {path.name for path in tmp_path.iterdir()} <= {"site", ".snakemake"}


def test_a_target_of_a_chapter_that_is_off_still_checks_its_settings(tmp_path):
    result = chessatlas("run", "metrics/play-policy.json", "--config", "models=none", cwd=tmp_path)
    assert "play.encoder" in error_line(result)


def test_the_scheduler_looks_for_work_only_when_a_job_has_ended(tmp_path):
    (tmp_path / "a.pgn").write_text("".join(sample_games(60)))
    options = "data/summary.json", "metrics/facts.json", "--cores", "1", "--verbose"
    result = chessatlas("run", *options, "--config", "preset=smoke", "games=a.pgn", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert result.stderr.count("Ready jobs:") == result.stderr.count("Finished jobid") > 4


@needs_stockfish
def test_score_command_writes_games_that_need_no_engine(tmp_path):
    result = chessatlas(
        "score", CASES / "clean.pgn", "--depth", "2", "--output", tmp_path / "a.pgn.xz"
    )
    assert result.returncode == 0, result.stderr
    games, _ = read(tmp_path / "a.pgn.xz")
    assert fens_of(games) == fens_of(read(CASES / "clean.pgn")[0])
    lines = [line.split("\t") for line in b"".join(games.fen_lines()).decode().splitlines()]
    assert all(score or chess.Board(fen).is_checkmate() for fen, score in lines)


def test_a_club_players_first_and_second_try(tmp_path):
    text = "".join(sample_games(400, scores=False))
    (tmp_path / "club.pgn").write_text(re.sub(r'Elo "\d+"', 'Elo "1700"', text))
    first = chessatlas("run", "--config", "games=club.pgn", "engine=/no/engine", cwd=tmp_path)
    assert re.search("400 have too low a rating.*400 lack scores.*preset=club", error_line(first))
    counted = chessatlas("games", "club.pgn", cwd=tmp_path)
    assert ("kept 0" in counted.stdout, "`--preset club`" in counted.stderr) == (True, True)
    assert "kept 400" in chessatlas("games", "club.pgn", "--preset", "club", cwd=tmp_path).stdout
    second = chessatlas(
        *("run", "--config", "preset=club,smoke", "max_games=none", "networks=none"),
        tiny_models("tiny"),
        cwd=tmp_path,
    )
    assert second.returncode == 0, second.stderr
    assert "Settings kept from earlier runs in results: games." in second.stderr
    assert read_json(tmp_path / "results/data/summary.json")["kept"] == 400
    for page in ("index", "data"):
        assert "No score filter was applied" in (tmp_path / f"results/site/{page}.html").read_text()


@needs_stockfish
def test_a_list_of_fens_makes_a_site(tmp_path):
    (tmp_path / "games.pgn").write_text("".join(sample_games(20)))
    (tmp_path / "list.fen").write_text("\n".join(fens_of(read(tmp_path / "games.pgn")[0])))
    settings = "games=list.fen", "preset=smoke", "max_games=none", "games_per_job=900"
    result = chessatlas(
        "run",
        "--config",
        *settings,
        tiny_models("tiny"),
        "next_board={models: [tiny]}",
        "dictionary_layers={pupil: [block4]}",
        cwd=tmp_path,
    )
    assert result.returncode == 0, result.stderr
    assert len(list(tmp_path.glob("results/data/replayed/*/*.npz"))) == 2
    assert (
        "Some test games were searched twice" in (tmp_path / "results/site/data.html").read_text()
    )
    assert not (tmp_path / "results/site/next-board.html").exists()


def test_a_second_run_keeps_the_settings_and_redoes_only_what_changed(smoke):
    os.utime(next(smoke.parent.glob("*.pgn")))
    assert planned_rules(smoke) == {}
    assert planned_rules(smoke, "decoder_steps=9", "chapters=") == {
        "train_decoders": "3",
        "deconvolution": "3",
        "site": "1",
        "all": "1",
        "total": "8",
    }
    assert set(planned_rules(smoke, "chapters=")) == {"site", "all", "total"}


def test_the_summary_and_the_feature_tables(smoke):
    summary = read_json(smoke / "data" / "summary.json")
    assert (summary["read"], summary["kept"], summary["skipped"]) == (451, 450, {"unknown Elo": 1})
    assert sum(summary["split"].values()) == summary["positions"]["unique"] < summary["plies"]
    with (smoke / "features" / "small.csv").open() as file:
        rows = [(row["layer"], int(row["feature"])) for row in csv.DictReader(file)]
    assert rows == [("encoder1", n) for n in range(21)] + [("encoder2", n) for n in range(46)]


def test_chosen_layers_get_dictionaries_and_the_users_fact_gets_probes(smoke):
    for name, layer in (("pupil", "block4.sparse"), ("small", "encoder1.sparse")):
        model = package.load(smoke / "models" / name)
        assert [one for one in model.layers if one.endswith(".sparse")] == [layer]
        assert any(feature.explained for feature in model.sentences[layer])
    first = read_json(smoke / "metrics" / "knowledge-pupil.json")["layers"][0]
    assert first["facts"]["probes"]["either king"] > 0.9
    assert "A <king>." in unescape((smoke / "site" / "facts.html").read_text())


def test_a_loaded_model_gives_the_reported_figures(smoke):
    model, boards = (
        package.load(smoke / "models" / "small"),
        load_positions(smoke / "data", "test").boards,
    )
    outputs = model.reconstruct([to_placement(board) + " w - - 0 1" for board in boards])
    exact = ((outputs > 0.5) == to_planes(boards)).all((1, 2, 3)).mean()
    assert (
        exact
        == read_json(smoke / "metrics" / "reconstruction-small.json")["splits"]["test"]["exact"]
        > 0.3
    )
    assert model.activations([chess.STARTING_FEN], model.layers[1]).shape == (1, 4, 4, 46)
    assert model.activations([], model.layers[0]).shape == (0, 6, 6, 21)

    gallery = read_json(smoke / "metrics" / "features-small.json")["layers"]["encoder1"]
    shown = gallery["excerpts"][5][0]
    activation = model.activations([shown["position"]["fen"]], "encoder1")[
        0, shown["rank"], shown["file"], 5
    ]
    assert activation == pytest.approx(shown["activation"], abs=1e-3)


@pytest.mark.parametrize(("name", "layer"), [("small", "encoder1"), ("motif", "encoder1")])
def test_the_feature_table_can_be_checked_from_the_model(smoke, name, layer):
    boards = load_positions(smoke / "data", "test", 1000).boards
    activations = package.load(smoke / "models" / name).activations(boards, layer)
    _, height, width, _ = activations.shape
    with (smoke / "features" / f"{name}.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["layer"] == layer and row["rule_f1"]]
    assert len(rows) > 5
    for row in rows:
        fires = activations[..., int(row["feature"])] > float(row["threshold"])
        matches = np.ones_like(fires)
        for term in row["rule"].split():
            rank, file = divmod(chess.parse_square(term[1:]), 8)
            plane = to_planes(boards)[..., "PNBRQKpnbrqk".index(term[0])]
            matches &= plane[:, rank : rank + height, file : file + width] > 0
        assert fires.mean() == pytest.approx(float(row["fires"]), abs=1e-3)
        assert f1_score(fires.ravel(), matches.ravel()) == pytest.approx(
            float(row["rule_f1"]), abs=1e-3
        )


def test_the_completer_beats_chance_with_legal_boards(smoke):
    result = read_json(smoke / "metrics" / "completer.json")
    assert result["restoration"]["right"] > 0.25
    assert result["legal"] == 1
    assert all(chess.Board(home["completed"]).is_valid() for home in result["homes"])
    assert len(result["homes"]) > 3


def run_without(modules, code, *arguments, **environment):
    blocked = f"import sys; sys.modules.update(dict.fromkeys({modules!r}))\n"
    command = [sys.executable, "-c", blocked + code, *map(str, arguments)]
    result = subprocess.run(
        command, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_keras_opens_a_model_without_this_package(smoke):
    code = "import keras; m = keras.saving.load_model(sys.argv[1])\n"
    code += "print(m.count_params(), m.output_shape, m.compiled)"
    printed = run_without(["chessatlas"], code, smoke / "models" / "small" / "model.keras")
    assert printed.strip() == "22024 (None, 8, 8, 12) False"


def test_the_gpu_benchmark_trains_with_only_keras_jax_and_numpy(smoke, tmp_path):
    code = "import runpy; del sys.argv[0]; runpy.run_path(sys.argv[0], run_name='__main__')"
    script, packed = ROOT / "benchmarks" / "gpu.py", tmp_path / "packed.npz"
    run_without([], code, script, "pack", smoke, packed)
    absent = ["tensorflow", "numba", "chess", "yaml", "pydantic", "snakemake"]
    options = "--models", "small", "--change", '{"steps": 600, "batch": 32}'
    printed = run_without(absent, code, script, "train", packed, *options, KERAS_BACKEND="jax")
    result = json.loads(printed)
    assert (result["backend"], result["positions"]) == ("jax", 600 * 32)
    assert result["exact"] > 0.5
