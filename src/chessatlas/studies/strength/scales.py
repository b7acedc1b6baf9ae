"""Four scales of style that are measured from the games, and not judged by anyone."""

import numpy as np

from chessatlas.studies.strength.features import Array, Portraits

SCALES = {
    "sharpness": "the share of a player's moves that check or threaten to win material",
    "early exchanges": "the share of their first 20 moves that capture",
    "king attacks": "the share of their moves, with 16 or more men left, that land within two "
    "squares of the other king",
    "length of fight": "their moves per game",
}


def measure_scales(portraits: Portraits) -> Array:
    """(players, scales)."""
    plies, roster = portraits.plies, portraits.roster
    moves = np.bincount(portraits.movers[portraits.movers >= 0], minlength=len(roster.names))
    columns = [
        portraits.mean((plies.checks > 0) | (plies.threat > 0)),
        portraits.mean(plies.victim > 0, plies.number < 40),
        portraits.mean(plies.king_distance <= 2, plies.men >= 16),
        (moves / roster.counts)[:, None],
    ]
    return np.hstack(columns)


def from_one_to_ten(values: Array, among: Array) -> Array:
    """Like the paper's scales: 1 is the lowest of `among`, 10 the highest, and 5.5 its median."""
    ranked = np.sort(among)
    below = sum(np.searchsorted(ranked, values, side) for side in ("left", "right")) / 2
    return np.asarray(1 + 9 * below / len(among))
