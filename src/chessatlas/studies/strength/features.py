"""A row of numbers for each player, from moves and results alone."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chessatlas.board.balance import WORTH
from chessatlas.board.position import PAWN
from chessatlas.games.table import Indices
from chessatlas.studies.strength.plies import Plies
from chessatlas.studies.strength.roster import Roster

Array = NDArray[np.float64]

PATTERNS = 400
STAGES = (16, 32, 60)  # The plies at which each later stage begins.
BOOK_PLIES = 32


@dataclass(frozen=True)
class Vocabulary:
    """What is common in the training games, whoever played them."""

    patterns: Indices
    positions: Indices
    """Hashes of the openings' positions, in order."""
    popularity: Indices
    games: Indices

    @classmethod
    def of(cls, roster: Roster, plies: Plies) -> "Vocabulary":
        patterns, counts = np.unique(pattern_codes(plies), return_counts=True)
        frequent = np.sort(patterns[np.argsort(-counts, kind="stable")[:PATTERNS]])
        book = np.unique(plies.hashes[plies.number < BOOK_PLIES], return_counts=True)
        return cls(frequent, *book, roster.games.keys)


def pattern_codes(plies: Plies) -> Indices:
    """A piece, its move, whether it captures, and the pawns around its target."""
    parts = plies.piece, plies.origin, plies.target, plies.victim > 0, plies.pawns
    return np.asarray(np.ravel_multi_index(parts, PATTERN_SHAPE))


PATTERN_SHAPE = (7, 64, 64, 2, 3**9)


def _lookup(keys: Indices, wanted: Indices) -> tuple[Indices, NDArray[np.bool_]]:
    at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return at, keys[at] == wanted


class Portraits:
    """`families` has each family's features, as (players, features)."""

    def __init__(self, roster: Roster, vocabulary: Vocabulary, plies: Plies | None = None) -> None:
        self.roster, self._vocabulary = roster, vocabulary
        self.plies = plies = plies or Plies.of(roster.games)
        colour = plies.number % 2
        self.movers, self._rivals = (roster.seats[plies.game, c] for c in (colour, 1 - colour))
        self._stage = np.digitize(plies.number, STAGES)
        self._lasts = roster.games.moves.offsets[1:] - 1

    def _sums(self, players: Indices, kinds: Any, size: int, weights: Any = 1) -> Array:
        kinds, weights = (np.broadcast_to(x, players.shape)[players >= 0] for x in (kinds, weights))
        slots, count = players[players >= 0] * size + kinds, len(self.roster.names)
        return np.bincount(slots, weights, count * size).reshape(count, size).astype(float)

    def _per_game(self, players: Indices, kinds: Any, size: int, weights: Any = 1) -> Array:
        return self._sums(players, kinds, size, weights) / self.roster.counts[:, None]

    def mean(self, values: Any, among: Any = True, players: Indices | None = None) -> Array:
        """Over each player's own moves, (players, 1). NaN where there are none."""
        players = self.movers if players is None else players
        with np.errstate(invalid="ignore"):
            return self._sums(players, 0, 1, values * among) / self._sums(players, 0, 1, among)

    def _for_both(self, measures: list[tuple[Any, Any]]) -> Array:
        """The means over a player's own moves, and over the opponents'."""
        return np.hstack(
            [self.mean(*m, side) for side in (self.movers, self._rivals) for m in measures]
        )

    @cached_property
    def families(self) -> dict[str, Array]:
        return {
            "move patterns": self._patterns(),
            "forcing sequences": self._forcing(),
            "where pieces go": self._places(),
            "captures": self._captures(),
            "how games end": self._endings(),
            "oversights": self._oversights(),
            "opening theory": self._theory(),
        }

    def _patterns(self) -> Array:
        """How often each is played, per game."""
        at, known = _lookup(self._vocabulary.patterns, pattern_codes(self.plies))
        return self._per_game(self.movers, at, len(self._vocabulary.patterns), known)

    def _forcing(self) -> Array:
        """Runs of captures and checks: who starts them, how long they last and what they win."""
        plies = self.plies
        forcing = (plies.victim > 0) | (plies.checks > 0)
        follows = np.roll(plies.checks > 0, 1) & (plies.number > 0)
        within = forcing | follows
        begins = within & ~(np.roll(within, 1) & (plies.number > 0))
        run, starts = np.cumsum(begins)[within] - 1, np.flatnonzero(begins)
        lengths = np.bincount(run, minlength=len(starts))
        for_white = (WORTH[plies.victim] * (1 - 2 * (plies.number % 2)))[within]
        won = np.bincount(run, for_white, len(starts)) * (1 - 2 * (plies.number[starts] % 2))
        kinds = 3 * (lengths.clip(max=5) - 1) + np.sign(won).astype(int) + 1
        runs = [self._per_game(side[starts], kinds, 15) for side in (self.movers, self._rivals)]
        measures = [
            (values, self._stage == stage)
            for values in (plies.checks, plies.threat > 0, plies.king_distance <= 2)
            for stage in range(4)
        ]
        return np.hstack([*runs, self._for_both(measures)])

    def _places(self) -> Array:
        """For each stage and piece, the ranks and files that it goes to, and its retreats."""
        plies, kind = self.plies, 6 * self._stage + self.plies.piece - 1
        rank, file = np.divmod(plies.target, 8)
        forward = np.sign(rank - plies.origin // 8) + 1
        bands = [(rank // 2, 4), (np.minimum(file, 7 - file), 4), (forward, 3)]
        counts = [
            self._per_game(self.movers, size * kind + band, 24 * size) for band, size in bands
        ]
        again = (plies.origin == np.roll(plies.target, 2)) & (plies.number >= 2)
        repeats = (plies.hashes == np.roll(plies.hashes, 4)) & (plies.number >= 4)
        measures = [
            (v, self._stage == s)
            for v in (plies.choices, again, repeats, forward, plies.piece == PAWN)
            for s in range(4)
        ]
        return np.hstack([*counts, self._for_both(measures)])

    def _captures(self) -> Array:
        plies, takes = self.plies, self.plies.victim > 0
        kinds = [(6 * self._stage + plies.victim, 24), (6 * plies.piece + plies.victim - 6, 36)]
        counts = [
            self._per_game(side, kind, size, takes)
            for side in (self.movers, self._rivals)
            for kind, size in kinds
        ]
        return np.hstack(
            [*counts, self._for_both([(plies.men, self._stage == s) for s in range(4)])]
        )

    def _endings(self) -> Array:
        """Each result by the game's length, its last material balance, and whether it is mate."""
        last, seats = self.plies[self._lasts], self.roster.seats.ravel()
        sides = np.array([1, -1])
        result = (self.roster.games.outcomes()[:, None] * sides).ravel()
        final = (last.balance + WORTH[last.victim] - last.left_hanging) * sides[last.number % 2]
        lead = np.digitize((final[:, None] * sides).ravel(), (-8, -4, -1, 2, 5, 9))
        length = np.repeat(np.digitize(last.number, (30, 50, 70, 100)), 2)
        mate = np.repeat((last.replies == 0) & (last.checks > 0), 2)
        known, kind = np.isfinite(result), np.nan_to_num(result).astype(int) + 1
        bands = [(lead, 7), (length, 5), (mate, 2), (np.arange(len(seats)) % 2, 2)]
        decided = self._sums(seats, 0, 1, known)
        decided[decided == 0] = np.nan
        shares = [self._sums(seats, n * kind + band, 3 * n, known) / decided for band, n in bands]
        overall = (np.log1p(abs(final)), last.number, last.men, last.checks, last.replies == 0)
        means = [self._per_game(seats, 0, 1, np.repeat(values, 2)) for values in overall]
        plies = self.plies
        behind = [(plies.balance <= -deficit, True) for deficit in (1, 2, 4, 7)]
        return np.hstack([*shares, *means, self._for_both(behind)])

    def _oversights(self) -> Array:
        """Material left hanging, overlooked or lost for good, by exchanges alone and no engine."""
        plies = self.plies
        risk = plies.left_hanging - WORTH[plies.victim]
        settled, ahead = plies.balance + plies.on_offer, np.arange(len(plies))
        ends = self._lasts[plies.game]
        later = [np.minimum(ahead + step, ends - (ends - ahead) % 2) for step in (4, 6, 10)]
        lost = settled - np.max([settled[at] for at in later], 0)
        close = abs(plies.balance) <= 3
        measures = [
            (values >= least, close & among)
            for values in (risk, plies.on_offer - plies.gain.clip(min=0), -plies.gain, lost)
            for least in (1, 2)
            for among in (self._stage < 2, self._stage >= 2)
        ]
        measures += [
            (plies.victim > 0, (plies.on_offer == 0) & close),
            (plies.victim > 0, plies.on_offer == 1),
        ]
        return self._for_both(measures)

    def _theory(self) -> Array:
        """How many training games of other players reach the same positions."""
        plies, vocabulary = self.plies, self._vocabulary
        early = np.flatnonzero(plies.number < BOOK_PLIES)
        at, known = _lookup(vocabulary.positions, plies.hashes[early])
        counted, columns = np.isin(self.roster.games.keys, vocabulary.games)[plies.game[early]], []
        players = np.concatenate([self.movers[early], self._rivals[early]])
        visits = players * len(vocabulary.positions) + np.tile(at, 2)
        _, pair = np.unique(visits, return_inverse=True)
        own = np.bincount(pair, np.tile(counted & known, 2))[pair]
        others = np.log1p((np.tile(vocabulary.popularity[at] * known, 2) - own).clip(min=0))
        band, is_later = np.tile(plies.number[early] // 4, 2), np.tile(plies.number[early] > 0, 2)
        # The ply before a player's own move is the opponent's, and so in the other half.
        before = np.roll(others, len(early) + 1) * is_later
        leaves_book, narrows = (before > 1) * (others == 0), (before > 1) * (before - others)
        for values in (others, others > 0, leaves_book, narrows):
            for half in np.split(np.arange(len(players)), 2):
                columns.append(
                    self._per_game(players[half], band[half], BOOK_PLIES // 4, values[half])
                )
        return np.hstack(columns)
