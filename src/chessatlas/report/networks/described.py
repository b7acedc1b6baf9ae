"""A network with all that is known of its features, as its pages need it."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from chessatlas.analysis.squares.descriptions import (
    HERE,
    Description,
    Descriptions,
    feature_address,
    load_descriptions,
)
from chessatlas.analysis.squares.records import (
    GOOD_F1,
    Example,
    Examples,
    FeatureExamples,
    Knowledge,
    ShownPosition,
)
from chessatlas.networks.card import Card
from chessatlas.report.parts import Link
from chessatlas.report.results import Results
from chessatlas.report.text import sentence

TERM_COST, NEARBY_COST, RULES_BONUS, DETECTOR_BONUS = 0.04, 0.06, 0.3, 0.15
COMMON = 0.1
"""A feature that fires on this share of the squares makes a poor picture."""


def whole_percent(share: float) -> str:
    """What is short of everything never reads as 100%."""
    return f"{min(share, 0.99) if share < 1 else share:.0%}"


@dataclass(frozen=True)
class Feature:
    model: str
    layer: str
    index: int
    description: Description
    examples: FeatureExamples

    @property
    def title(self) -> str:
        return f"{self.layer}, feature {self.index}"

    @property
    def heading(self) -> str:
        return sentence(self.description.sentence)

    @property
    def precision(self) -> str:
        return whole_percent(self.description.precision)

    @property
    def recall(self) -> str:
        return whole_percent(self.description.recall)

    @property
    def address(self) -> str:
        return feature_address(self.model, self.layer, self.index)

    @property
    def link(self) -> Link:
        return Link(self.title, self.address)

    @property
    def merit(self) -> float:
        """High for a short and true sentence that takes the rules of chess."""
        one = self.description
        if not one.explained:
            return one.f1 - (2 if one.mending else 1)
        merit = one.f1 - TERM_COST * len(one.terms)
        merit -= NEARBY_COST * sum(term.relation != HERE for term in one.terms)
        if one.needs_rules and one.fires < COMMON:
            merit += RULES_BONUS + (DETECTOR_BONUS if one.detects else 0)
        return merit

    @property
    def true_examples(self) -> list[Example]:
        """Its strongest of which its sentence, if it has one, is true."""
        return [example for example in self.examples.strongest if example.agrees]


@dataclass(frozen=True)
class Described:
    name: str
    card: Card
    descriptions: Descriptions
    knowledge: Knowledge
    control: Knowledge
    positions: dict[int, ShownPosition]
    features: list[Feature]
    """The live ones, the finest first."""

    @property
    def folder(self) -> str:
        return f"networks/{self.name}"

    @property
    def control_name(self) -> str:
        return "untrained" if self.card.kind == "autoencoder" else "shuffled"

    def gallery(self, layer: str) -> str:
        """The page's path, without its suffix. A user's layer may be called anything."""
        if re.fullmatch(r"[a-z][a-z0-9_]*(\.sparse)?", layer):
            return f"{self.folder}/layers/{layer}"
        return f"{self.folder}/layers/{list(self.descriptions).index(layer) + 1}"

    def distinct(self) -> Iterator[Feature]:
        """For each sentence its finest feature."""
        seen = set()
        for feature in self.features:
            if feature.description.explained and feature.description.sentence not in seen:
                seen.add(feature.description.sentence)
                yield feature

    def finest(self, count: int) -> list[Feature]:
        """Features that are right on test games, and are each about something else."""
        found: list[Feature] = []
        spoken_of: set[str] = set()
        for feature in self.distinct():
            one = feature.description
            topics = {one.detects, *one.facts[:1]} if one.detects else {t.fact for t in one.terms}
            if one.f1 >= GOOD_F1 and feature.true_examples and not topics & spoken_of:
                found.append(feature)
                spoken_of |= topics
            if len(found) == count:
                break
        return found


def describe(name: str, knowledge: Knowledge, control: Knowledge, examples: Examples) -> Described:
    folder = Path("models") / name
    descriptions = load_descriptions(folder)
    features = [
        Feature(name, layer, index, descriptions[layer][index], shown)
        for layer, live in examples.layers.items()
        for index, shown in live.items()
    ]
    features.sort(key=lambda feature: -feature.merit)
    card = Card.load(folder)
    return Described(name, card, descriptions, knowledge, control, examples.positions, features)


def described_networks(results: Results) -> list[Described]:
    """For `Results.shared`."""
    controls = results.each("control_knowledge", Knowledge)
    examples = results.each("examples", Examples)
    return [
        describe(name, knowledge, controls[name], examples[name])
        for name, knowledge in results.each("knowledge", Knowledge).items()
    ]


def lit_board(fen: str, last_move: str, lit: str, arrows: str, square: str = "") -> str:
    """The `data-board` of an element that `assets/networks/lit-board.js` draws."""
    return json.dumps(
        {"fen": fen, "last": last_move, "lit": lit, "arrows": arrows, "square": square}
    )


@dataclass(frozen=True)
class Exhibit:
    """A feature on one board of which its sentence is true."""

    feature: Feature
    board: str
    link: str
    caption: str


def exhibit(results: Results, network: Described, feature: Feature) -> Exhibit:
    example = feature.true_examples[0]
    shown = network.positions[example.position]
    last_move = "".join(shown.moves[-1:])
    return Exhibit(
        feature,
        lit_board(shown.position.fen, last_move, example.lit, example.arrows, example.square),
        results.link(shown.position, network.name, feature.layer, feature.index, past=True),
        results.caption(shown.position),
    )
