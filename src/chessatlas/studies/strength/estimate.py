"""`chessatlas player`: ratings and styles, by the ensemble of a finished run."""

from pathlib import Path
from typing import Any

import numpy as np

from chessatlas.errors import UserError
from chessatlas.files import read_json
from chessatlas.startup import import_keras
from chessatlas.studies.stacking.stored import predict_from
from chessatlas.studies.strength.features import Portraits, Vocabulary
from chessatlas.studies.strength.learned import feature_table
from chessatlas.studies.strength.rating import NARROWEST_RANGE
from chessatlas.studies.strength.roster import FEWEST_GAMES, Roster
from chessatlas.studies.strength.scales import from_one_to_ten, measure_scales


def _wanted(roster: Roster, name: str | None) -> Roster:
    if name is None:
        if not (roster.counts >= FEWEST_GAMES).any():
            most = roster.counts.max(initial=0)
            raise UserError(
                f"It takes {FEWEST_GAMES} games of a player, and nobody has over {most}."
            )
        return roster.described(np.flatnonzero(roster.counts >= FEWEST_GAMES))
    if (player := roster.find(name)) is None:
        nearest = "; ".join(roster.nearest(name)) or "none, since the games name nobody"
        raise UserError(f"No player is called {name!r}. The nearest names: {nearest}.")
    if (count := roster.counts[player]) < FEWEST_GAMES:
        raise UserError(f"It takes {FEWEST_GAMES} games, and {roster.names[player]} has {count}.")
    return roster.described(np.array([player]))


def estimate(out: Path, files: list[Path], name: str | None) -> list[dict[str, Any]]:
    """A record for the named player, or for all with enough games, the strongest first."""
    rating, style, trained_on = (
        read_json(out / "metrics" / f"strength-{part}.json")
        for part in ("rating", "style", "portraits")
    )
    if len({part["digest"] for part in (rating, style, trained_on)}) > 1:
        raise UserError(f"The last run in {out} stopped halfway through the chapter. Run it again.")
    low, high = rating["range"]
    if not rating["is_usable"]:
        raise UserError(
            f"This model has seen only players of about {low:.0f} to {high:.0f} Elo, too narrow a "
            "range: it would rate everyone within it. Train it on games of weak and strong players "
            f"alike, spanning {NARROWEST_RANGE} Elo or more with {FEWEST_GAMES} games each, by "
            "`--config chapters=strength strength_games=FILE`."
        )
    roster, folder = _wanted(Roster.read(files), name), out / "models" / "strength"

    import_keras()  # Only now, since it takes seconds.
    from chessatlas.models.autoencoder import Autoencoder

    portraits = Portraits(roster, Vocabulary(**np.load(folder / "reader" / "vocabulary.npz")))
    networks = [Autoencoder.load(path) for path in sorted(folder.glob("reader/*.keras"))]
    features = feature_table(portraits, networks)
    if style["measured"]:
        pairs = zip(
            measure_scales(portraits).T, np.load(folder / "style" / "measured.npy").T, strict=True
        )
        scales = [from_one_to_ten(values, among) for values, among in pairs]
    else:
        scales = [
            predict_from(folder / "style" / f"{n}.npz", features)
            for n in range(len(style["scales"]))
        ]
    # Fewer games than the training players had make for a wider interval.
    counts = FEWEST_GAMES, max(trained_on["usual_games"], FEWEST_GAMES + 1)
    checks = [rating[key] for key in ("fewest_games", "all_games")]
    widths, coverages = (
        np.interp(roster.counts, counts, [c[key] for c in checks])
        for key in ("half_width", "coverage")
    )
    records = [
        {
            "name": roster.names[player],
            "rating": round(elo),
            "low": round(elo - widths[player]),
            "high": round(elo + widths[player]),
            "coverage": round(float(coverages[player]), 3),
            "games": int(roster.counts[player]),
            "style": {
                s["name"]: round(float(v[player]), 1)
                for s, v in zip(style["scales"], scales, strict=True)
            },
            "style_is_measured": style["measured"],
        }
        for player, elo in enumerate(predict_from(folder / "rating.npz", features).tolist())
    ]
    return sorted(records, key=lambda record: -record["rating"])


def describe_one(record: dict[str, Any]) -> str:
    lines = [
        "{name}: about {rating} Elo, from {games} games.".format(**record),
        "Likely between {low} and {high}. Such an interval held for {coverage:.0%} of the players "
        "that it was checked on.".format(**record),
        "Style, measured from 1 (least of the training players) to 10 (most):"
        if record["style_is_measured"]
        else "Style, predicted on your own scales:",
    ]
    return "\n".join(lines + [f"  {value:5.1f}  {name}" for name, value in record["style"].items()])


def describe_all(records: list[dict[str, Any]]) -> str:
    rows = ("{rating:6}  {low:5} to {high:4}  {games:5}  {name}".format(**r) for r in records)
    return "\n".join(["Rating  Likely range   Games  Player", *rows])
