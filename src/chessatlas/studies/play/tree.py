"""The search tree, and the compiled steps of a simulation: selection, expansion and backup."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from chessatlas.board.endings import DRAWN, GOING_ON, MATED, Keys, ending, repetition_key
from chessatlas.board.planes import Boards, Floats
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
from chessatlas.studies.play.encoding import WIDTH, Moves, write_choices, write_view
from chessatlas.studies.play.rollout import roll_out

NODE = np.dtype(
    [
        ("parent", np.int32),
        ("first_child", np.int32),
        ("visits", np.int32),
        ("total", np.float32),  # Of the values, for the side that made the move.
        ("prior", np.float32),
        ("move", np.int16),
        ("children", np.int16),
        ("waiting", np.int16),  # Simulations through here whose leaves await the networks.
        ("end", np.int8),
    ],
    align=True,
)
MATES_NEXT = MATED + 1
END_VALUES = np.zeros(MATES_NEXT + 1)  # For the side to move.
END_VALUES[[DRAWN, MATED, MATES_NEXT]] = 0, -1, 1
UNTRIED_PENALTY = 0.2  # An untried move counts as this much worse than its position.
DEEPEST = 400
MOST_COLLISIONS = 4  # Per leaf of a batch.


class Leaves(NamedTuple):
    """A batch for the networks, and room to work in."""

    nodes: NDArray[np.int32]
    views: Boards
    choices: Moves
    rollouts: Floats
    trust: Floats
    collisions: NDArray[np.int32]
    legal: Moves
    replies: Moves

    @classmethod
    def empty(cls, batch: int) -> "Leaves":
        return cls(
            np.zeros(batch, np.int32),
            np.zeros((batch, 64), np.uint8),
            np.zeros((batch, WIDTH), np.int16),
            np.zeros(batch, np.float32),
            np.zeros(batch, np.float32),
            np.zeros(batch * MOST_COLLISIONS, np.int32),
            np.zeros(MAX_MOVES, np.int16),
            np.zeros(MAX_MOVES, np.int16),
        )


Tree = NDArray[np.void]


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
def gather_leaves(
    tree: Tree,
    size: int,
    root: Rows,
    keys: Keys,
    root_ply: int,
    simulations: int,
    leaves: Leaves,
    exploration: float,
    rollout_plies: int,
    rollout_weights: Floats,
) -> tuple[int, int]:
    """Starts simulations. Returns how many leaves await the networks, and the tree's new size.

    `rollout_plies` below 0 plays no rollouts.
    """
    found = collided = 0
    while simulations and collided < len(leaves.collisions):
        node, p, ply = 0, from_row(root), root_ply
        while tree[node]["children"] and tree[node]["visits"]:
            tree[node]["waiting"] += 1
            keys[ply] = repetition_key(p)
            node = _best_child(tree, node, exploration)
            p, ply = play(p, int(tree[node]["move"])), ply + 1
        leaf = tree[node]
        leaf["waiting"] += 1
        if leaf["children"]:  # It is in this batch already. The next descent will look elsewhere.
            leaves.collisions[collided], collided = node, collided + 1
            continue
        simulations, count = simulations - 1, 0
        if leaf["end"] == GOING_ON:
            count = legal_moves(p, leaves.legal)
            if node:  # The root needs a move even where a draw could be claimed.
                leaf["end"] = DRAWN if ply - root_ply >= DEEPEST else ending(p, count, keys, ply)
                if leaf["end"] == GOING_ON and mating_move(p, leaves.legal, count, leaves.replies):
                    leaf["end"] = MATES_NEXT
        if leaf["end"] != GOING_ON:
            _back_up(tree, node, END_VALUES[leaf["end"]], 1)
            continue
        leaf["first_child"], leaf["children"] = size, min(count, WIDTH)
        for move in leaves.legal[: leaf["children"]]:
            tree[size]["parent"], tree[size]["move"] = node, move
            size += 1
        leaves.nodes[found] = node
        write_view(p, leaves.views[found])
        write_choices(p, leaves.legal, count, leaves.choices[found])
        # A lead fades as the fifty moves run out, so that the side ahead makes progress.
        leaves.trust[found] = 1 - min(p.halfmoves, 100) / 200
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
        _back_up(tree, leaves.nodes[index], value * leaves.trust[index], 1)
