"""What the page "A network that plays" shows."""

from dataclasses import dataclass
from functools import partial

import chess

from chessatlas.analysis.records import Record
from chessatlas.board.moves import from_move
from chessatlas.report.parts import Chart, Diagram, Format, Table
from chessatlas.report.results import Results
from chessatlas.report.verdicts import by_interval
from chessatlas.settings.play import POLICY
from chessatlas.studies.play.growth import Growth
from chessatlas.studies.play.pages import figures
from chessatlas.studies.play.records import (
    DeepChess,
    HeadStart,
    Matching,
    Reinforced,
    Supervised,
    Values,
)
from chessatlas.studies.play.showcase import Choice, Example, Showcase
from chessatlas.studies.play.standings import Standings

NAMED_MOVES = 3
NAMED_FACTS = 4
INTERVAL: dict[str, Format] = {"From": "percent", "To": "percent"}


@dataclass(frozen=True)
class Shown:
    diagram: Diagram
    example: Example
    likeliest: list[Choice]


def needed(results: Results, part: str, kind: type[Record]) -> Record:
    record = results.one(f"play-{part}", kind)
    assert record
    return record


def chapter_values(results: Results) -> dict[str, object]:
    return (
        _tournament(needed(results, "tournament", Standings))
        | _policies(results)
        | growth_values(POLICY, needed(results, "growth", Growth))
        | _showcase(results, needed(results, "showcase", Showcase))
        | _values(needed(results, "value", Values), needed(results, "deepchess", DeepChess))
    )


def _tournament(standings: Standings) -> dict[str, object]:
    anchor = (
        f"{standings.engine} is fixed at the rating that it was set to"
        if standings.engine
        else "No engine was found, so the supervised policy is put at 0"
    )
    caption = (
        f"Ratings from {sum(match.games for match in standings.matches):,} games, with 95% "
        f"intervals. {anchor}. An arrow means that the games set no bound on that side."
    )
    columns: dict[str, Format] = {"Player": "text", "Against": "text", "Won": "number"}
    columns |= {"Drawn": "number", "Lost": "number", "Score": "percent", **INTERVAL}
    rows = [
        [m.player, m.opponent, m.won, m.drawn, m.lost, m.score.mean, m.score.low, m.score.high]
        for m in standings.matches
    ]
    return {
        "standings": standings,
        "elo": Chart("elo", caption, partial(figures.elo, standings.players)),
        "matches": Table("matches", columns, rows),
    }


def _policies(results: Results) -> dict[str, object]:
    supervised = needed(results, "policy", Supervised)
    reinforced = needed(results, "reinforced", Reinforced)
    head_start = needed(results, "head_start", HeadStart)
    policies = {
        "supervised": supervised.test,
        "reinforced": reinforced.test,
        "rollout policy": needed(results, "rollout", Matching),
        "short run, from the encoder": head_start.encoder,
        "short run, from scratch": head_start.scratch,
    }
    rows: list[list[object]] = [
        [name, p.matched.mean, p.matched.low, p.matched.high, p.among_five, p.turns]
        for name, p in policies.items()
    ]
    test = supervised.test
    rows.append(["random legal move", test.random_move, None, None, None, test.turns])
    columns: dict[str, Format] = {"Policy": "text", "Moves matched": "percent", **INTERVAL}
    columns |= {"Among its first five": "percent", "Test positions": "number"}
    learning = partial(figures.learning, supervised.curve, reinforced.rounds)
    return {
        "supervised": supervised,
        "reinforced": reinforced,
        "head_start": by_interval(head_start.gain),
        "policies": Table("policies", columns, rows),
        "learning": Chart("learning", "Supervised learning, and then reinforcement.", learning),
    }


def growth_values(name: str, growth: Growth) -> dict[str, object]:
    facts = growth.in_order()
    learned = [fact for fact in facts if growth.half_learned(fact)]
    named = min(NAMED_FACTS, len(learned) // 2)
    columns: dict[str, Format] = {"Fact": "text", "Half learned by": "number"}
    columns |= {f"After {seen:,}": "score" for seen in growth.seen}
    rows = [[fact, growth.half_learned(fact), *growth.f1[fact]] for fact in facts]
    caption = (
        f"The F1 of a linear probe for each fact, on one square of {growth.layer} and on test "
        "games. The first column is the untrained network, and a dot marks the state from which "
        "on it keeps half of what training adds."
    )
    return {
        "has_facts": bool(facts),
        "first_facts": learned[:named],
        "last_facts": learned[len(learned) - named :],
        "growth": Chart(f"growth-{name}", caption, partial(figures.growth, growth)),
        "growth_table": Table(f"growth-{name}", columns, rows),
    }


def _arrow(choice: Choice) -> tuple[int, str]:
    opacity = int(20 + 225 * choice.probability**0.7)
    return from_move(chess.Move.from_uci(choice.uci)), f"#15781b{opacity:02x}"


def _showcase(results: Results, showcase: Showcase) -> dict[str, object]:
    def shown(name: str, example: Example, choices: list[Choice]) -> Shown:
        link = results.link(example.position, POLICY, past=True)
        arrows = [_arrow(choice) for choice in reversed(choices)]
        diagram = Diagram(name, example.position.fen, link, arrows=arrows)
        return Shown(diagram, example, choices[:NAMED_MOVES])

    caption = (
        f"The best moves after {showcase.simulations} simulations. N is the visits, P the prior, "
        "and Q the mean value for the side that moves."
    )
    return {
        "examples": [
            shown(f"policy-{number}", example, example.moves)
            for number, example in enumerate(showcase.examples, 1)
        ],
        "searched": shown("searched", showcase.searched, []),
        "tree": Chart("search_tree", caption, partial(figures.search_tree, showcase)),
    }


def _values(values: Values, deepchess: DeepChess) -> dict[str, object]:
    columns: dict[str, Format] = {"Games": "text", "Test positions": "number"}
    for name in ("Supervised", "Reinforced", "±", "On training positions", "Material", "Always 0"):
        columns[name] = "number"
    rows = [
        [
            *(e.games, e.positions, e.supervised.mean, e.reinforced.mean, e.reinforced.margin),
            *(e.reinforced_on_training, e.material.mean, e.even.mean),
        ]
        for e in values.sources
    ]
    caption = (
        "The reinforced network on test games. On the line, a value is the true mean outcome. "
        "Larger dots hold more positions."
    )
    judges = [[name, right.mean, right.low, right.high] for name, right in deepchess.right.items()]
    return {
        "errors": Table("value", columns, rows),
        "calibration": Chart("calibration", caption, partial(figures.calibration, values.sources)),
        "pairs": deepchess.pairs,
        "judges": Table("deepchess", {"Judge": "text", "Right": "percent", **INTERVAL}, judges),
    }
