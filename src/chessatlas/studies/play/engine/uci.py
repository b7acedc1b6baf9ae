"""The Universal Chess Interface, by which chess programs talk to an engine.

One thread loads the network and compiles the search, one answers commands, and one thinks. So
this module imports nothing heavy, and a move that is due is made with whatever is ready.
"""

import math
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import chess

from chessatlas.studies.play.engine import options
from chessatlas.studies.play.engine.limits import (
    MOST_SIMULATIONS,
    Limits,
    read_limits,
    read_position,
)

if TYPE_CHECKING:
    from chessatlas.studies.play.engine.brain import Brain
    from chessatlas.studies.play.engine.search import Search

# How long `isready` waits for each, in seconds. python-chess gives up after 10.
NETWORK_PATIENCE, SEARCH_PATIENCE = 7.0, 1.0
REPORT_SECONDS = 1.0
POLL_SECONDS = 0.002


@dataclass
class Turn:
    """One `go`."""

    board: chess.Board
    limits: Limits
    started: float
    """When the clock began to run. While pondering, that is not yet."""
    stopped: threading.Event = field(default_factory=threading.Event)

    @property
    def must_wait(self) -> bool:
        return (self.limits.waits or self.started == math.inf) and not self.stopped.is_set()

    def deadline(self, seconds: float) -> float:
        return -math.inf if self.stopped.is_set() else self.started + seconds

    def wait_for(self, event: threading.Event, seconds: float) -> bool:
        while not event.is_set() and time.perf_counter() < self.deadline(seconds):
            event.wait(POLL_SECONDS)
        return event.is_set()


class Session:
    def __init__(self, name: str, send: Callable[[str], None]) -> None:
        self._name, self._send, self._options = name, send, options.defaults()
        self._board: chess.Board | None = chess.Board()
        self._has_network, self._has_search = threading.Event(), threading.Event()
        self._brain: Brain
        self._turn: Turn | None = None
        self._search: Search | None = None
        self._thinker: threading.Thread | None = None

    def load(self, brain: "Brain") -> None:
        """For another thread than the one that serves."""
        brain.first_choice(chess.Board())
        self._brain = brain
        self._has_network.set()
        brain.warm_up()
        self._has_search.set()

    def serve(self, lines: Iterable[str]) -> None:
        for command, *words in (line.split() or [""] for line in lines):
            try:
                if command == "quit":
                    return self._finish(at_once=True)
                self._obey(command, words)
            except ValueError as error:
                self._send(f"info string Error: {error}")
        self._finish(at_once=False)
        self._has_network.wait()  # So that one that cannot be loaded is reported.

    def _obey(self, command: str, words: list[str]) -> None:
        if command == "uci":
            names = [f"id name chessatlas {self._name}", "id author chessatlas"]
            self._send("\n".join([*names, *options.declarations(), "uciok"]))
        elif command == "isready":
            is_idle = not (self._thinker and self._thinker.is_alive())
            if is_idle and self._has_network.wait(NETWORK_PATIENCE):
                self._has_search.wait(SEARCH_PATIENCE)
                self._brain.use_threads(self._options["Threads"])
            self._send("readyok")
        elif command == "setoption":
            self._options |= options.read_option(words)
        elif command == "position":
            self._board = None
            self._board = read_position(words)
        elif command == "go":
            self._go(words)
        elif command == "ponderhit" and self._turn:
            self._turn.started = min(self._turn.started, time.perf_counter())
        elif command == "stop":
            self._finish(at_once=True)

    def _finish(self, at_once: bool) -> None:
        if self._turn and self._thinker:
            if at_once or self._turn.must_wait:
                self._turn.stopped.set()
            self._thinker.join()

    def _go(self, words: list[str]) -> None:
        self._finish(at_once=False)
        if not self._board or not any(self._board.legal_moves):
            return self._send("bestmove (none)")
        limits = read_limits(words, self._board.turn, self._options["Move Overhead"] / 1000)
        self._turn = Turn(self._board, limits, math.inf if limits.ponders else time.perf_counter())
        self._thinker = threading.Thread(target=self._answer, args=[self._turn], daemon=True)
        self._thinker.start()

    def _answer(self, turn: Turn) -> None:
        best, *replies = (move.uci() for move in self._choose(turn))
        while turn.must_wait:  # The protocol forbids an answer until then.
            turn.stopped.wait(POLL_SECONDS)
        self._send(f"bestmove {best} ponder {replies[0]}" if replies else f"bestmove {best}")

    def _choose(self, turn: Turn) -> list[chess.Move]:
        legal, limits = list(turn.board.legal_moves), turn.limits
        is_forced = len(legal) == 1 and limits.seconds < math.inf
        if not self._has_search.is_set():
            if is_forced or not turn.wait_for(self._has_network, limits.clock / 2):
                return legal[:1]
            first_choice = self._brain.first_choice(turn.board)
            if not turn.wait_for(self._has_search, limits.seconds / 2):
                return [first_choice]
        began = reported = time.perf_counter()

        def report(search: "Search") -> None:
            seconds = time.perf_counter() - began
            self._send("\n".join(self._brain.report(search, self._options["MultiPV"], seconds)))

        def deadline(search: "Search") -> float:
            nonlocal reported
            if time.perf_counter() > reported + REPORT_SECONDS:
                reported = time.perf_counter()
                report(search)
            return turn.deadline(limits.seconds)

        # A forced move still gets the little that it takes to give a score.
        simulations = min(2, limits.simulations) if is_forced else limits.simulations
        # A number of nodes gives the same move, whatever was searched before.
        earlier = self._search if limits.simulations == MOST_SIMULATIONS else None
        megabytes = self._options["Hash"]
        self._search = self._brain.think(turn.board, simulations, deadline, megabytes, earlier)
        report(self._search)
        return self._search.lines()[0].moves
