"""The search tree, and the compiled steps of a simulation: selection, expansion and backup."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chessatlas.board.endings import DRAWN, GOING_ON, MATED, Keys, ending, repetition_key
from chessatlas.board.history import History, write_history
from chessatlas.board.moves import Moves
from chessatlas.board.planes import Floats
from chessatlas.board.position import (
    MAX_MOVES,
    NO_MOVE,
    Position,
    Rows,
    from_row,
    in_check,
    legal_moves,
    play,
)
from chessatlas.compiled import kernel
from chessatlas.studies.play.engine.rollout import roll_out

NODE = np.dtype(
    [
        ("parent", np.int32),
        ("first_child", np.int32),
        ("visits", np.int32),
        ("total", np.float32),  # Of the values, for the side that made the move.
        ("prior", np.float32),
        ("move", np.int16),
        ("children", np.int16),
        ("waiting", np.int16),  # Simulations through here whose leaves await the network.
        ("plies_to_mate", np.int16),
        ("end", np.int8),
    ],
    align=True,
)
LOST, WON = MATED, MATED + 1  # For the side to move, now or by force.
END_VALUES = np.zeros(WON + 1)
END_VALUES[[DRAWN, LOST, WON]] = 0, -1, 1
WIDTH = 224  # No position of a game has more than 218 moves.
UNTRIED_PENALTY = 0.2  # An untried move counts as this much worse than its position.
DEEPEST = 400
MOST_COLLISIONS = 4  # Per leaf of a batch.


class Path(NamedTuple):
    """A game up to the root, with room for a simulation to go on from there."""

    first: Rows
    moves: Moves
    keys: Keys
    root: Rows
    root_ply: int


class Leaves(NamedTuple):
    """A batch for the network, and room to work in."""

    nodes: NDArray[np.int32]
    history: History
    choices: Moves
    """(batch, WIDTH): the legal moves, and then `NO_MOVE`."""
    rollouts: Floats
    collisions: NDArray[np.int32]
    legal: Moves
    replies: Moves
    keys: Keys

    @classmethod
    def empty(cls, batch: int, plies: int) -> "Leaves":
        return cls(
            np.zeros(batch, np.int32),
            History.empty(batch),
            np.zeros((batch, WIDTH), np.int16),
            np.zeros(batch, np.float32),
            np.zeros(batch * MOST_COLLISIONS, np.int32),
            np.zeros(MAX_MOVES, np.int16),
            np.zeros(MAX_MOVES, np.int16),
            np.zeros(plies + 1, np.int64),
        )


Tree = NDArray[np.void]


@kernel
def write_past_keys(path: Path) -> None:
    p = from_row(path.first)
    for ply in range(path.root_ply):
        path.keys[ply] = repetition_key(p)
        p = play(p, int(path.moves[ply]))


@kernel
def mating_move(p: Position, legal: Moves, count: int, replies: Moves) -> int:
    for move in legal[:count]:
        after = play(p, int(move))
        if in_check(after, after.black_to_move) and not legal_moves(after, replies):
            return int(move)
    return NO_MOVE


@kernel
def _best_child(tree: Tree, node: int, exploration: float) -> int:
    """The move with the highest Q + u, where u follows the prior and decays with visits."""
    parent, best, highest = tree[node], 0, -np.inf
    untried = -parent["total"] / parent["visits"] - UNTRIED_PENALTY
    bonus = exploration * np.sqrt(parent["visits"] + parent["waiting"])
    for index in range(parent["first_child"], parent["first_child"] + parent["children"]):
        child = tree[index]
        worth = child["total"] / child["visits"] if child["visits"] else untried
        worth += bonus * child["prior"] / (1 + child["visits"] + child["waiting"])
        if child["end"] == WON:
            worth = -2.0
        if worth > highest:
            best, highest = index, worth
    return best


@kernel
def _back_up(tree: Tree, node: int, value: float, visits: int) -> None:
    """Ends a simulation, whose `value` is for the side to move at its leaf."""
    while node >= 0:
        value = -value
        tree[node]["waiting"] -= 1
        tree[node]["visits"] += visits
        tree[node]["total"] += value
        node = tree[node]["parent"]


@kernel
def _prove_upwards(tree: Tree, node: int) -> None:
    """A move into a lost position wins, and a position whose every move loses is lost."""
    while tree[node]["parent"] >= 0 and tree[node]["end"] >= LOST:
        parent = tree[tree[node]["parent"]]
        if parent["end"] != GOING_ON:
            return
        if tree[node]["end"] == LOST:
            parent["end"], parent["plies_to_mate"] = WON, tree[node]["plies_to_mate"] + 1
        else:
            longest = 0
            for child in range(parent["first_child"], parent["first_child"] + parent["children"]):
                if tree[child]["end"] != WON:
                    return
                longest = max(longest, tree[child]["plies_to_mate"])
            parent["end"], parent["plies_to_mate"] = LOST, longest + 1
        node = tree[node]["parent"]


@kernel
def gather_leaves(
    tree: Tree,
    root: int,
    size: int,
    path: Path,
    simulations: int,
    leaves: Leaves,
    exploration: float,
    rollout_plies: int,
    rollout_weights: Floats,
) -> tuple[int, int]:
    """Starts simulations. Returns how many leaves await the network, and the tree's new size.

    `rollout_plies` below 0 plays no rollouts.
    """
    found = collided = 0
    keys, root_ply = path.keys, path.root_ply
    while simulations and collided < len(leaves.collisions):
        node, p, ply = root, from_row(path.root), root_ply
        while tree[node]["visits"] and tree[node]["end"] == GOING_ON:
            tree[node]["waiting"] += 1
            keys[ply] = repetition_key(p)
            node = _best_child(tree, node, exploration)
            path.moves[ply] = tree[node]["move"]
            p, ply = play(p, int(tree[node]["move"])), ply + 1
        leaf = tree[node]
        leaf["waiting"] += 1
        if leaf["children"] and not leaf["visits"]:  # In this batch already. Look elsewhere next.
            leaves.collisions[collided], collided = node, collided + 1
            continue
        simulations, count = simulations - 1, 0
        if leaf["end"] == GOING_ON:
            count = legal_moves(p, leaves.legal)
            if node != root:  # The root needs a move even where a draw could be claimed.
                leaf["end"] = DRAWN if ply - root_ply >= DEEPEST else ending(p, count, keys, ply)
                if leaf["end"] == GOING_ON and mating_move(p, leaves.legal, count, leaves.replies):
                    leaf["end"], leaf["plies_to_mate"] = WON, 1
                _prove_upwards(tree, node)
        if leaf["end"] != GOING_ON:
            _back_up(tree, node, END_VALUES[leaf["end"]], 1)
            continue
        leaf["first_child"], leaf["children"] = size, min(count, WIDTH)
        for at in range(WIDTH):
            leaves.choices[found, at] = leaves.legal[at] if at < count else NO_MOVE
        for move in leaves.legal[: leaf["children"]]:
            tree[size]["parent"], tree[size]["move"] = node, move
            size += 1
        leaves.nodes[found] = node
        write_history(from_row(path.first), path.moves[:ply], leaves.keys, leaves.history, found)
        if rollout_plies >= 0:
            leaves.rollouts[found] = roll_out(
                p, rollout_plies, rollout_weights, leaves.legal, keys, ply
            )
        found += 1
    for node in leaves.collisions[:collided]:
        _back_up(tree, node, 0.0, 0)
    return found, size


@kernel
def finish_leaves(tree: Tree, leaves: Leaves, priors: Floats, values: Floats) -> None:
    for index, value in enumerate(values):
        leaf = tree[leaves.nodes[index]]
        for child in range(leaf["children"]):
            tree[leaf["first_child"] + child]["prior"] = priors[index, child]
        _back_up(tree, leaves.nodes[index], value, 1)
