"""The Universal Chess Interface, by which chess programs talk to an engine."""

import math
import threading
import time
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

import chess

from chessatlas.startup import import_keras
from chessatlas.studies.play.settings import SearchSettings

if TYPE_CHECKING:
    from chessatlas.studies.play.players import Networks
    from chessatlas.studies.play.search import Search

MOVES_TO_PLAN_FOR = 30
LAG = 0.03  # Seconds kept in hand for the other program.
SIMULATIONS_PER_DEPTH = 200  # The search has no depth, but programs ask for one.
REPORT_SECONDS = 1.0


def seconds_for(limits: dict[str, int], white: bool) -> float | None:
    """How long to think, from the numbers of a `go` command, which are in milliseconds."""
    side, allowed = "w" if white else "b", []
    if "movetime" in limits:
        allowed.append(limits["movetime"] / 1000)
    if f"{side}time" in limits:
        left, increment = limits[f"{side}time"] / 1000 - LAG, limits.get(f"{side}inc", 0) / 1000
        moves = min(limits.get("movestogo") or MOVES_TO_PLAN_FOR, MOVES_TO_PLAN_FOR)
        allowed.append(min(left / moves + 0.8 * increment - LAG / 2, left / 2))
    return min(allowed, default=None)


def read_position(words: list[str]) -> chess.Board:
    cut = words.index("moves") if "moves" in words else len(words)
    board = chess.Board() if words[:1] == ["startpos"] else chess.Board(" ".join(words[1:cut]))
    if board.status() & ~(chess.STATUS_INVALID_CASTLING_RIGHTS | chess.STATUS_IMPOSSIBLE_CHECK):
        raise ValueError(f"{board.fen()} is not a legal position")
    for move in words[cut + 1 :]:
        board.push_uci(move)
    return board


class Session:
    def __init__(self, folder: Path, policy: str, settings: SearchSettings) -> None:
        self._folder, self._policy, self._settings = folder, policy, settings
        self._board: chess.Board | None = chess.Board()
        self._stop, self._output = threading.Event(), threading.Lock()
        self._thinker: threading.Thread | None = None
        self._endless = False

    @cached_property
    def _networks(self) -> "Networks":
        # Keras takes seconds to import, and programs wait for `readyok` longer than for `uciok`.
        import_keras()
        from chessatlas.studies.play.players import Networks

        networks = Networks(self._folder, self._settings)
        networks.warm_up(self._policy)
        return networks

    def serve(self, lines: Iterable[str]) -> None:
        for command, *words in (line.split() or [""] for line in lines):
            if command == "uci":
                self._send(f"id name chessatlas {self._policy}\nid author chessatlas\nuciok")
            elif command == "isready":
                _ = self._networks
                self._send("readyok")
            elif command == "position":
                try:
                    self._board = read_position(words)
                except ValueError as error:
                    self._board = None
                    self._send(f"info string Error: {error}")
            elif command == "go":
                self._go(words)
            elif command in ("stop", "ponderhit", "quit"):
                self._finish(at_once=True)
                if command == "quit":
                    return
        self._finish(at_once=self._endless)

    def _send(self, text: str) -> None:
        with self._output:
            print(text, flush=True)

    def _finish(self, at_once: bool) -> None:
        if self._thinker:
            if at_once:
                self._stop.set()
            self._thinker.join()

    def _go(self, words: list[str]) -> None:
        started, limits = time.perf_counter(), {}
        self._finish(at_once=self._endless)
        if not self._board or not any(self._board.legal_moves):
            return self._send("bestmove (none)")
        for name, number in pairwise(words):
            with suppress(ValueError):
                limits[name] = int(number)
        seconds = seconds_for(limits, self._board.turn == chess.WHITE)
        depth = limits.get("depth", limits.get("mate"))
        nodes = limits.get("nodes", depth and depth * SIMULATIONS_PER_DEPTH)
        self._endless = bool({"infinite", "ponder"} & set(words)) or (seconds, nodes) == (
            None,
            None,
        )
        deadline = None if seconds is None or self._endless else started + seconds
        search = self._networks.search(self._board, self._policy)
        self._stop.clear()
        task = search, started, deadline, None if nodes is None else max(1, nodes)
        self._thinker = threading.Thread(target=self._think, args=task, daemon=True)
        self._thinker.start()

    def _think(
        self, search: "Search", started: float, deadline: float | None, nodes: int | None
    ) -> None:
        from chessatlas.studies.play.players import think

        reported = started

        def go_on() -> bool:
            nonlocal reported
            if time.perf_counter() > reported + REPORT_SECONDS:
                reported = time.perf_counter()
                self._report(search, started)
            return not self._stop.is_set()

        think(search, deadline, nodes, go_on)
        self._report(search, started)
        if self._endless:  # The protocol forbids an answer before `stop`.
            self._stop.wait()
        self._send(f"bestmove {search.best_line()[0].uci()}")

    def _report(self, search: "Search", started: float) -> None:
        line, seconds = search.best_line(), time.perf_counter() - started
        centipawns = round(400 * math.atanh(max(-0.999, min(0.999, search.value))))
        self._send(
            f"info depth {len(line)} nodes {search.simulations} time {1000 * seconds:.0f} "
            f"nps {search.simulations / seconds:.0f} score cp {centipawns} "
            f"pv {' '.join(move.uci() for move in line)}"
        )
