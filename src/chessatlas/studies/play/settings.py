"""The chapter's settings. `config/defaults.yaml` says what each one means."""

from dataclasses import dataclass


@dataclass(frozen=True)
class PolicySettings:
    width: int
    blocks: int
    steps: int
    batch: int
    rate: float
    decay: float


@dataclass(frozen=True)
class ReinforcementSettings:
    rounds: int
    steps: int
    batch: int
    rate: float
    trace: float


@dataclass(frozen=True)
class ValueSettings:
    width: int
    master_positions: int
    self_play_positions: int


@dataclass(frozen=True)
class SearchSettings:
    batch: int
    exploration: float
    rollout_share: float
    rollout_plies: int


@dataclass(frozen=True)
class TournamentSettings:
    seconds: float
    stockfish_elo: int
    games: int
    policy_games: int
    other_games: int
    jobs: int
