"""What the chapter's trainings measure."""

from dataclasses import dataclass

from chessatlas.analysis.intervals import Estimate


@dataclass(frozen=True)
class Matching:
    """How often a policy finds the moves of test games."""

    turns: int
    matched: Estimate
    among_five: float
    random_move: float
    """What a random legal move would match."""


@dataclass(frozen=True)
class Stage:
    positions: int
    matched: float
    """Of validation moves."""


@dataclass(frozen=True)
class Supervised:
    test: Matching
    weights: int
    games: int
    game_positions: int
    detour_positions: int
    curve: list[Stage]
    scored_positions: int = 0
    """Of the games' positions, those that teach the value a score and not the outcome."""

    @property
    def values(self) -> str:
        """What the games taught the value."""
        if self.scored_positions == self.game_positions:
            return "engine scores"
        return "engine scores or outcomes" if self.scored_positions else "outcomes"

    @property
    def about(self) -> str:
        advice = f", and an engine's moves and scores in {self.detour_positions:,} other positions"
        return (
            f"It learned the moves and the {self.values} of {self.games:,} games"
            f"{advice if self.detour_positions else ''}. After {self.curve[-1].positions:,} "
            f"examples it matches {self.test.matched.mean:.1%} of the moves of test games."
        )


@dataclass(frozen=True)
class HeadStart:
    encoder: Matching
    scratch: Matching
    gain: Estimate
    """In moves matched, on the same positions."""


@dataclass(frozen=True)
class Round:
    rival: int
    """The round whose policy it played. 0 is the supervised one."""
    score: float


@dataclass(frozen=True)
class Reinforced:
    test: Matching
    games: int
    rounds: list[Round]


@dataclass(frozen=True)
class Bin:
    value: float
    outcome: float
    positions: int


@dataclass(frozen=True)
class Errors:
    """Mean squared errors about the outcomes of one kind of game."""

    games: str
    positions: int
    supervised: Estimate
    reinforced: Estimate
    reinforced_on_training: float
    material: Estimate
    even: Estimate
    calibration: list[Bin]
    """Of the reinforced network."""


@dataclass(frozen=True)
class Values:
    sources: list[Errors]


@dataclass(frozen=True)
class DeepChess:
    pairs: int
    right: dict[str, Estimate]
    """By judge."""
