"""Monte-Carlo tree search, with the network asked about several leaves at once."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import chess
import numpy as np

from chessatlas.board.endings import GOING_ON
from chessatlas.board.history import History
from chessatlas.board.leela import planes, policy_indices
from chessatlas.board.moves import from_move, to_move
from chessatlas.board.objects import to_position_row
from chessatlas.board.planes import Floats
from chessatlas.board.position import CLOCK, NO_MOVE, from_row, legal_moves
from chessatlas.settings.play import SearchSettings
from chessatlas.studies.play.engine.rollout import LONGEST_EXCHANGE, WEIGHTS
from chessatlas.studies.play.engine.tree import (
    DEEPEST,
    LOST,
    NODE,
    WIDTH,
    WON,
    Leaves,
    Path,
    Tree,
    finish_leaves,
    gather_leaves,
    mating_move,
    write_past_keys,
)
from chessatlas.studies.play.scale import trust

MEGABYTES = 512
PRIOR_TEMPERATURE = 1.3  # Above 1, so that moves which masters seldom need are still looked at.

Heads = Callable[[Floats], tuple[Floats, Floats]]
"""From Leela's planes to the policy's logits and the mover's values."""


@dataclass(frozen=True)
class Line:
    moves: list[chess.Move]
    value: float
    """For the side that makes the first."""
    mate: int | None
    """In how many moves that side mates by force. Negative if it is mated."""


@dataclass(frozen=True)
class Branch:
    move: str
    visits: int
    prior: float
    value: float
    next: list["Branch"]


def _path_to(board: chess.Board, room: int) -> Path:
    past = list(map(from_move, board.move_stack))
    if NO_MOVE in past:  # No game leads through a null move.
        past = []
    first, moves = board.root() if past else board, np.array(past + [NO_MOVE] * room, np.int16)
    keys = np.zeros(len(moves) + 1, np.int64)
    path = Path(to_position_row(first), moves, keys, to_position_row(board), len(past))
    write_past_keys(path)
    return path


class Search:
    """From one position, which must have a legal move. The board's past counts too.

    Without the weights of a rollout policy, leaves are judged by their value alone. Where the
    game has gone on into the tree of an `earlier` search, this one takes that tree over.
    """

    def __init__(
        self,
        board: chess.Board,
        heads: Heads,
        settings: SearchSettings,
        rollout: Floats | None = None,
        megabytes: int = MEGABYTES,
        earlier: "Search | None" = None,
    ) -> None:
        self._heads, self._settings = heads, settings
        self._share = 0.0 if rollout is None else settings.rollout_share
        self._rollout = np.zeros(WEIGHTS, np.float32) if rollout is None else rollout
        self._path = _path_to(board, DEEPEST + settings.rollout_plies + LONGEST_EXCHANGE)
        self._leaves = leaves = Leaves.empty(settings.batch, len(self._path.moves))
        # The system hands out zeroed pages only as they are used, and no move waits for a copy.
        self._tree = np.zeros(2**20 * megabytes // NODE.itemsize + settings.batch * WIDTH, NODE)
        self._root, self._size = 0, 1
        # Branches that were not taken stay in the tree, so a half-full one is given up.
        has_room = earlier and 2 * earlier._size < len(earlier._tree) == len(self._tree)
        if earlier and has_room and (node := earlier._node_at(self._path)) is not None:
            self._tree, self._root, self._size = earlier._tree, node, earlier._size
        self._tree[self._root]["parent"] = -1
        self.inherited = self.simulations
        root = from_row(self._path.root)
        self._mate = mating_move(
            root, leaves.legal, legal_moves(root, leaves.legal), leaves.replies
        )

    def _node_at(self, path: Path) -> int | None:
        """Where another game's position is in this tree, if it has been expanded."""
        ours, node = self._path, self._root
        past, since = np.split(path.moves[: path.root_ply], [ours.root_ply])
        starts_alike = np.array_equal(path.first, ours.first)
        if not (starts_alike and np.array_equal(past, ours.moves[: ours.root_ply])):
            return None
        for move in since:
            first, children = self._children(node)
            if not len(found := np.flatnonzero(children["move"] == move)):
                return None
            node = first + int(found[0])
        return node if self._tree[node]["children"] else None

    def _children(self, node: int) -> tuple[int, Tree]:
        first = int(self._tree[node]["first_child"])
        return first, self._tree[first : first + int(self._tree[node]["children"])]

    @property
    def simulations(self) -> int:
        return int(self._tree[self._root]["visits"])

    @property
    def is_done(self) -> bool:
        """Whether the tree is full, or a mate is proven."""
        is_full = self._size + self._settings.batch * WIDTH > len(self._tree)
        return is_full or self._mates_at_once or self._tree[self._root]["end"] != GOING_ON

    @property
    def _mates_at_once(self) -> bool:
        return self._mate != NO_MOVE and self.simulations > 1

    def grow(self, most: int) -> None:
        """By a batch of at most so many simulations. The first call evaluates the root alone."""
        settings, leaves, share = self._settings, self._leaves, self._share
        # A batch cannot learn from itself, so it stays small beside the tree.
        count = min(settings.batch, most, 1 + self.simulations // 4)
        found, self._size = gather_leaves(
            *(self._tree, self._root, self._size, self._path, count, leaves, settings.exploration),
            *(settings.rollout_plies if share else -1, self._rollout),
        )
        if found:
            history = History._make(column[:found] for column in leaves.history)
            moves = leaves.choices[:found]
            logits, values = self._heads(planes(history))
            logits = np.take_along_axis(logits, policy_indices(history.rows[:, 0], moves), 1)
            logits[moves == NO_MOVE] = -np.inf
            odds = np.exp((logits - logits.max(1, keepdims=True)) / PRIOR_TEMPERATURE)
            mixed = (1 - share) * values + share * leaves.rollouts[:found]
            mixed *= trust(history.rows[:, 0, CLOCK])
            finish_leaves(self._tree, leaves, odds / odds.sum(1, keepdims=True), mixed)

    def _ranked(self, node: int) -> list[int]:
        """A node's children: quick mates, then the most visited, then slow and quick losses."""
        first, children = self._children(node)
        soon = 2 * DEEPEST - children["plies_to_mate"]
        proof = np.select([children["end"] == LOST, children["end"] == WON], [-soon, soon])
        order = np.lexsort((-children["prior"], -children["total"], -children["visits"], proof))
        return [first + int(child) for child in order]

    def lines(self, count: int = 1) -> list[Line]:
        """The best first. After one simulation, they start with the policy's first choices."""
        lines = list(map(self._line, self._ranked(self._root)[:count]))
        if self._mates_at_once:
            mate = to_move(self._mate)
            lines = [Line([mate], 1.0, 1), *(line for line in lines if line.moves[0] != mate)]
        return lines[:count]

    def _line(self, child: int) -> Line:
        nodes, first = [child], self._tree[child]
        while self._tree[nodes[-1]]["visits"] > 1 and self._tree[nodes[-1]]["children"]:
            nodes.append(self._ranked(nodes[-1])[0])
        moves = [to_move(int(self._tree[node]["move"])) for node in nodes]
        if first["end"] in (LOST, WON):
            sign = 1 if first["end"] == LOST else -1
            return Line(moves, float(sign), sign * (int(first["plies_to_mate"]) // 2 + 1))
        if not first["visits"]:
            return Line(moves, -float(self._tree[self._root]["total"]) / self.simulations, None)
        return Line(moves, float(first["total"] / first["visits"]), None)

    def branches(self, board: chess.Board, widths: list[int]) -> list[Branch]:
        """The best moves, nested as deep as `widths` is long."""
        return self._branches(board, widths, self._root)

    def _branches(self, board: chess.Board, widths: list[int], node: int) -> list[Branch]:
        found = []
        for child in self._ranked(node)[: widths[0]] if widths else []:
            if visits := int((entry := self._tree[child])["visits"]):
                after = board.copy(stack=False)
                move = after.san_and_push(to_move(int(entry["move"])))
                prior, value = float(entry["prior"]), float(entry["total"] / visits)
                found.append(
                    Branch(move, visits, prior, value, self._branches(after, widths[1:], child))
                )
        return found


def think(
    search: Search,
    deadline: Callable[[], float] = lambda: np.inf,
    simulations: int = 2**31 - 1,
    clock: Callable[[], float] = time.perf_counter,
) -> None:
    """Starts no batch that would take over half of the time left. The root is always evaluated."""
    most = 1
    while most > 0 and not search.is_done:
        started, before = clock(), search.simulations
        search.grow(most)
        each = (clock() - started) / max(1, search.simulations - before) + 1e-9
        most = int(min(simulations - search.simulations, max(0, deadline() - clock()) / 2 / each))
