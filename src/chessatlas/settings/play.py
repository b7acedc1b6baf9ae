"""The `play` chapter's settings."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from chessatlas.settings.kinds import Bounds, Count, Fraction, Group, Natural, Positive
from chessatlas.settings.models import ModelSettings

POLICY = "policy"
"""The name of the supervised network, among the run's networks."""


@dataclass(frozen=True)
class DetourSettings(Group):
    positions: Natural = 60_000
    """About how many get the engine's move and score. 0 learns from the games alone."""
    depth: Annotated[int, Bounds(ge=1, le=40)] = 5
    """Of the engine's search."""
    jobs: Count = 2
    """Which share the positions."""


@dataclass(frozen=True)
class PolicySettings(Group):
    width: Count = 48
    """Features on each square."""
    blocks: Count = 3
    """Residual blocks."""
    steps: Count = 800
    """Of training."""
    batch: Count = 256
    """Positions a step."""
    rate: Positive = 0.02
    """The learning rate."""
    decay: Annotated[float, Bounds(ge=0)] = 0.02
    """Of the kernels, as a share of the rate."""
    half: bool = False
    """16-bit arithmetic, as on a GPU. Quicker only on processors with AVX-512 BF16 or AMX."""


@dataclass(frozen=True)
class ReinforcementSettings(Group):
    rounds: Count = 5
    """Each plays just enough games for its steps."""
    steps: Count = 80
    """In each round."""
    batch: Count = 256
    """Positions a step."""
    rate: Positive = 0.002
    """The learning rate."""
    trace: Fraction = 0.0
    """How far ahead a move is credited: 0 with the next value, and 1 with the game's outcome."""


@dataclass(frozen=True)
class ValueSettings(Group):
    width: Count = 32
    """Features on each square of the value head."""
    master_positions: Count = 8
    """Of each stored game."""
    self_play_positions: Count = 16
    """Of each game of self-play."""


@dataclass(frozen=True)
class SearchSettings(Group):
    batch: Annotated[int, Bounds(ge=1, le=4096)] = 8
    """The most leaves that the network gets at once."""
    exploration: Positive = 1.2
    """The weight of a move's prior against its mean value."""
    rollout_share: Fraction = 0.75
    """Of a leaf's value. The rest is the value network's."""
    rollout_plies: Annotated[int, Bounds(ge=0, le=1000)] = 2
    """Then a rollout ends its exchange, and counts the material."""


@dataclass(frozen=True)
class TournamentSettings(Group):
    seconds: Annotated[float, Bounds(ge=0.001)] = 0.05
    """A move, for the searches and for Stockfish."""
    stockfish_elo: Annotated[int, Bounds(ge=1350, le=2850)] = 1500
    """Its `UCI_Elo`."""
    games: Count = 20
    """Of the search against Stockfish, and against its own policy."""
    policy_games: Count = 100
    """Between the two policies."""
    other_games: Count = 6
    """Of each other match."""
    jobs: Count = 2
    """Which share the games."""


@dataclass(frozen=True)
class PlaySettings(Group):
    encoder: str = "small"
    """The model whose convolutions start the policy network, and DeepChess's twins."""
    detours: DetourSettings = field(default_factory=DetourSettings)
    """Lines with careless moves that branch off the games, for the engine to advise on."""
    policy: PolicySettings = field(default_factory=PolicySettings)
    """The network that learns the moves and scores of the games, and the engine's advice."""
    comparison_steps: Count = 200
    """For each of two short policies: from the encoder, and from scratch."""
    rollout_steps: Count = 500
    """Of training, for the rollout policy."""
    reinforcement: ReinforcementSettings = field(default_factory=ReinforcementSettings)
    """The policy's training by self-play."""
    value: ValueSettings = field(default_factory=ValueSettings)
    """The value head, and what it learns from after reinforcement."""
    deepchess_steps: Count = 300
    """Of training, for DeepChess."""
    test_turns: Annotated[int, Bounds(ge=10)] = 20_000
    """Positions of test games behind each figure."""
    growth_positions: Count = 4000
    """Of validation and of test games each, for the probes over the course of training."""
    searched_policy: Literal["reinforced", "supervised"] = "supervised"
    """Whose priors and values the search uses: supervised, as in AlphaGo, or reinforced."""
    search: SearchSettings = field(default_factory=SearchSettings)
    """The tree search."""
    tournament: TournamentSettings = field(default_factory=TournamentSettings)
    """The matches."""

    def check(self, run: ModelSettings) -> None:
        """For a run that has this chapter."""
        run.require_autoencoder("play.encoder", self.encoder)
