"""`chessatlas uci`, as chess programs use it."""

import math
import queue
import random
import sys
import threading

import chess
import chess.engine
import pytest
from playing import played

from chessatlas.networks.network import load_network
from chessatlas.opening.anything import open_model
from chessatlas.studies.play.engine.limits import read_limits
from chessatlas.studies.play.engine.uci import Session
from helpers import chessatlas, error_line, random_board
from networks import save_lc0

Limit = chess.engine.Limit


def started(*arguments):
    command = [sys.executable, "-m", "chessatlas", "uci", *map(str, arguments)]
    return chess.engine.SimpleEngine.popen_uci(command, timeout=120)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    save_lc0(path := tmp_path_factory.mktemp("uci") / "tiny.pb.gz")
    return path


@pytest.fixture(scope="module")
def engine(file):
    with started("--model", file) as engine:
        engine.play(chess.Board(), Limit(nodes=2))  # This waits until the search is compiled.
        yield engine


def assert_one_node_is_the_first_choice(engine, network):
    for seed in range(12):
        board = random_board(random.Random(seed), 3 * seed)
        first_choice = next(iter(network.evaluate(board)[0].policy))
        assert engine.play(board, Limit(nodes=1)).move.uci() == first_choice


def test_any_network_plays_without_a_run(engine, file):
    assert_one_node_is_the_first_choice(engine, open_model(file))


def test_a_runs_networks_play(smoke):
    for options, folder in (([], "policy"), (["--policy", "reinforced"], "play/reinforced")):
        with started("--out", smoke, *options) as engine:
            assert_one_node_is_the_first_choice(engine, load_network(smoke / "models" / folder))


def test_the_clock_is_shared_out():
    def seconds(command, turn=chess.WHITE, overhead=0.03):
        return read_limits(command.split(), turn, overhead).seconds

    assert seconds("movetime 250") == pytest.approx(0.22)
    assert 1.5 < seconds("wtime 1000 btime 60000", chess.BLACK) < 2
    assert seconds("wtime 100 winc 5000") < 0.05
    assert seconds("wtime 1000 movestogo 1") < 0.5
    assert seconds("wtime 1000 winc 5000", overhead=1) <= 0
    assert seconds("wtime -5 movetime 1000") <= 0
    assert seconds("nodes 5") == math.inf


def test_it_obeys_limits_and_answers_while_thinking(engine):
    board = played("e4 e5")
    assert engine.analyse(board, Limit(nodes=100))["nodes"] == 100
    for limit in (Limit(time=0.05), Limit(white_clock=2, white_inc=0.01), Limit(depth=1)):
        assert board.is_legal(engine.play(board, limit).move)
    with engine.analysis(board, multipv=3) as analysis:
        assert analysis.get()["nodes"] > 1
        analysis.stop()
        assert board.is_legal(analysis.wait().move)
        assert len({line["pv"][0] for line in analysis.multipv}) == 3


def test_the_tree_is_kept_for_the_next_move_unless_nodes_are_counted(engine):
    board = played("d4 d5")
    board.push(engine.play(board, Limit(nodes=1000)).move)
    assert engine.analyse(board, Limit(time=0.001))["nodes"] > 20
    assert engine.analyse(board, Limit(nodes=3))["nodes"] == 3


def test_mates_are_reported_and_a_forced_move_is_played_at_once(engine):
    hour = Limit(time=3600)
    for fen, moves in (
        ("k7/8/1K6/8/8/8/8/2Q5 w - - 0 1", 1),
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", 2),
        ("kbK5/pp6/RP6/8/8/8/8/8 b - - 1 1", -1),
    ):
        assert engine.analyse(chess.Board(fen), hour)["score"].relative.mate() == moves
    forced = engine.play(played("e4 f5 Qh5"), hour, info=chess.engine.INFO_ALL)
    assert (forced.move.uci(), forced.info["nodes"]) == ("g7g6", 2)


def test_it_takes_lichess_bots_options_and_ponders(engine):
    options = {"Move Overhead": 100, "Threads": 2, "Hash": 512, "SyzygyPath": "./syzygy/"}
    engine.configure(options | {"UCI_ShowWDL": True})
    engine.ping()
    board = chess.Board()
    for _ in range(3):
        answer = engine.play(board, Limit(nodes=300), ponder=True)
        board.push(answer.move)
        assert board.is_legal(answer.ponder)
        board.push(answer.ponder)
    engine.configure({"Move Overhead": 10_000})
    short = engine.play(
        played("h4 h5"), Limit(white_clock=9, white_inc=60), info=chess.engine.INFO_ALL
    )
    assert short.info["nodes"] == 1
    engine.configure({"Move Overhead": 30})


def test_it_answers_and_moves_while_the_search_is_still_compiling():
    compiled, commands, replies = threading.Event(), queue.Queue(), queue.Queue()

    class SlowToCompile:
        warm_up = compiled.wait

        def first_choice(self, board):
            return chess.Move.from_uci("g1f3")

        def use_threads(self, threads):
            pass

    def ask(command):
        commands.put(command)
        return replies.get(timeout=60).splitlines()[-1]

    session = Session("test", replies.put)
    threading.Thread(target=session.serve, args=[iter(commands.get, None)], daemon=True).start()
    assert ask("uci") == "uciok"
    assert chess.Board().parse_uci(ask("go wtime 100").removeprefix("bestmove "))
    threading.Thread(target=session.load, args=[SlowToCompile()], daemon=True).start()
    assert ask("isready") == "readyok"
    assert ask("go movetime 20") == "bestmove g1f3"
    compiled.set()
    commands.put("quit")


def test_the_protocol_by_hand(file):
    lines = ["uci", "position fen 8/8 w", "go nodes 1", "setoption name Hash value lots"]
    lines += [
        "position startpos moves f2f3 e7e5 g2g4",
        "nonsense",
        "go infinite",
        "isready",
        "stop",
    ]
    lines += ["position startpos moves f2f3 e7e5 g2g4 d8h4", "go"]
    replies = chessatlas("uci", "--model", file, given="\n".join(lines)).stdout.splitlines()
    told = [line for line in replies if not line.startswith(("id ", "option ", "info depth"))]
    words = [line.split()[0] for line in told]
    assert words == ["uciok", "info", "bestmove", "info", "readyok", "bestmove", "bestmove"]
    assert replies[-1] == "bestmove (none)"


def test_what_cannot_play_gets_one_line(tmp_path):
    assert "holds no run" in error_line(chessatlas("uci", "--out", tmp_path, given=""))
    assert "no trained model" in error_line(chessatlas("uci", "--model", "pupyl", given=""))
