"""A match's score and the players' Elo ratings, each with its 95% interval."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq
from scipy.special import expit, log_expit, ndtri

from chessatlas.analysis.intervals import TAIL, Estimate

Z = float(ndtri(1 - TAIL))
PER_LOGIT = 400 / np.log(10)
FARTHEST = 2000 / PER_LOGIT  # Games that allow a rating this far off set it no bound.
TRACE_OF_A_DRAW = 1e-3  # Keeps the likelihood's peak finite, and does not move a bound.

Table = NDArray[np.float64]


@dataclass(frozen=True)
class Match:
    player: str
    opponent: str
    won: int
    drawn: int
    lost: int

    @property
    def games(self) -> int:
        return self.won + self.drawn + self.lost

    @property
    def score(self) -> Estimate:
        """Tango's (1998) score interval, for the share of wins less the share of losses."""
        lead = (self.won - self.lost) / self.games
        low = -_highest_lead(self.lost, self.won, self.games)
        high = _highest_lead(self.won, self.lost, self.games)
        return Estimate((1 + lead) / 2, (1 + low) / 2, (1 + high) / 2)

    @property
    def worth(self) -> float:
        """What each game tells, beside one that cannot be drawn. A draw varies less."""
        won, lost, games = self.won + 1, self.lost + 1, self.games + 2
        lead = (won - lost) / games
        return (1 - lead**2) / ((won + lost) / games - lead**2)


def _highest_lead(won: int, lost: int, games: int) -> float:
    def excess(lead: float) -> float:
        # The likeliest share of losses, given the lead, solves a quadratic equation.
        linear = (2 * games - won + lost) * lead - won - lost
        root = np.sqrt(max(0, linear**2 + 8 * games * lost * lead * (1 - lead)))
        variance = games * ((root - linear) / (2 * games) + lead * (1 - lead))
        return float(games * lead - won + lost - Z * np.sqrt(max(0, variance)))

    return 1.0 if won == games else float(brentq(excess, (won - lost) / games + 1e-9, 1))


@dataclass(frozen=True)
class Rating:
    name: str
    elo: float
    low: float | None
    high: float | None
    """None where the games set no bound, as when a player lost none."""


def _fit(points: Table, start: Table, fixed: list[int]) -> Table:
    """Bradley and Terry's likeliest logits, from the points that each row took off each column."""
    logits, played = start.copy(), points + points.T
    free = np.setdiff1d(range(len(points)), fixed)
    for _ in range(60):
        expected = expit(logits[:, None] - logits)
        spread = played * expected * (1 - expected)
        curvature = (np.diag(spread.sum(1) + 1e-9) - spread)[np.ix_(free, free)]
        step = np.linalg.solve(curvature, (points - played * expected).sum(1)[free])
        largest = abs(step).max(initial=0)
        logits[free] += step / max(1, largest)
        if largest < 1e-4:
            break
    return logits


def _bounds(points: Table, peak: Table, player: int, near: float) -> list[float | None]:
    """Where the likelihood, with the other players fitted anew, has fallen too far."""

    def likelihood(logits: Table) -> float:
        return float((points * log_expit(logits[:, None] - logits)).sum())

    def excess(logit: float) -> float:
        start = np.where(np.arange(len(peak)) == player, logit, peak)
        return likelihood(peak) - likelihood(_fit(points, start, [0, player])) - Z**2 / 2

    return [
        float(brentq(excess, peak[player], end, xtol=1e-3)) if excess(end) > 0 else None
        for end in (min(near, peak[player]) - FARTHEST, max(near, peak[player]) + FARTHEST)
    ]


def ratings(matches: Sequence[Match], anchor: str, level: float) -> list[Rating]:
    """The best first. The anchor is put at `level`."""
    others = {name for match in matches for name in (match.player, match.opponent)} - {anchor}
    names = [anchor, *sorted(others)]
    points, draw = np.zeros((2, len(names), len(names)))
    for match in matches:
        one, other = names.index(match.player), names.index(match.opponent)
        points[one, other] += match.worth * (match.won + match.drawn / 2)
        points[other, one] += match.worth * (match.lost + match.drawn / 2)
        draw[one, other] = draw[other, one] = 0.5
    # One more game, drawn, gives even a clean sweep a finite gap. The bounds do without it.
    logits = _fit(points + draw, np.zeros(len(names)), [0])
    points += TRACE_OF_A_DRAW * draw
    peak, found = _fit(points, logits, [0]), [Rating(anchor, level, level, level)]
    for player in range(1, len(names)):
        elo, low, high = (
            None if logit is None else round(level + PER_LOGIT * logit)
            for logit in (logits[player], *_bounds(points, peak, player, logits[player]))
        )
        assert elo is not None
        # Several sweeps add several such draws, which can pull it past what the games allow.
        elo = elo if low is None else max(elo, low)
        elo = elo if high is None else min(elo, high)
        found.append(Rating(names[player], elo, low, high))
    return sorted(found, key=lambda rating: -rating.elo)
