"""`pupil`: a supervised network of this chapter that comes with the package, and its record."""

from dataclasses import dataclass, replace
from pathlib import Path

from chessatlas.analysis.records import read_record, write_record
from chessatlas.networks.files.known import PUPIL
from chessatlas.networks.network import Network
from chessatlas.settings.play import DetourSettings, PolicySettings
from chessatlas.studies.play.growth import Growth
from chessatlas.studies.play.records import Supervised

RECORD = "record.json"


@dataclass(frozen=True)
class Pupil:
    games: str
    """Where they came from."""
    engine: str
    hardware: str
    minutes: float
    """Of training."""
    policy: PolicySettings
    detours: DetourSettings
    supervised: Supervised
    growth: Growth
    remark: str = ""
    """Where the training was not one run with these settings."""

    @classmethod
    def load(cls) -> "Pupil":
        return read_record(PUPIL / RECORD, cls)


def bundle(network: Network, record: Pupil, folder: Path = PUPIL) -> None:
    about = (
        f"This project's own network, trained for {record.minutes:.0f} minutes on "
        f"{record.hardware}. {record.supervised.about}"
    )
    network.card = replace(network.card, source="pupil", about=about, public=True)
    network.save(folder)
    write_record(folder / RECORD, record)
