"""Turns the terms of a sentence into the words that a player would use."""

import re
from collections.abc import Sequence

import chess

from chessatlas.analysis.squares.descriptions import HERE, Term
from chessatlas.analysis.squares.vocabulary import CONDITIONS, LANDMARKS, RELATIONS, SOMEWHERE
from chessatlas.board.facts.catalogue import FactCatalogue
from chessatlas.board.facts.fact import ANY, EMPTY, OURS, THEIRS, Fact
from chessatlas.board.facts.places import FIXED_PLACES, STATE

_RELATIVE = ("that ", "where ", "from which ")
_ABOUT_THE_SUBJECT = re.compile(r"that (?!our |their |we |they )")
_IMPLIES_ATTACK = re.compile(
    r"\bcan (be |safely )?(take|trade|recapture|win$|win back)|is attacked by"
)


def in_words(terms: Sequence[Term], catalogue: FactCatalogue) -> str:
    """Such as "an enemy piece that can be taken and is not defended"."""
    here = [(catalogue[term.fact], term.denied) for term in terms if term.relation == HERE]
    subject = _subject(here)
    places, clauses, conditions, exceptions = [], [], [], []
    if square := _only_square(here):
        places.append(f"on {square}")
        here = [(fact, denied) for fact, denied in here if fact.name not in FIXED_PLACES]
    for fact, denied in here:
        if not fact.clause or (denied and not subject & set(fact.subject)):
            continue
        clause = _clause(fact, denied, subject)
        if denied and not subject <= set(fact.subject):
            narrower = subject & set(fact.subject)
            exceptions.append(f"{_noun(narrower)} {_clause(fact, False, narrower)}")
        elif fact.group == STATE:
            conditions.append(clause)
        elif clause.startswith(_RELATIVE):
            clauses.append(clause)
        else:
            places.append(clause)
    places.sort(key=lambda place: place.startswith(("off", "outside")))
    nearby = []
    for term in terms:
        if term.relation == SOMEWHERE:
            conditions.append(_said(CONDITIONS[term.fact], term.denied))
        elif term.relation != HERE:
            words = RELATIONS[term.relation].words.format(LANDMARKS[term.fact])
            nearby.append(f"not {words}" if term.denied else words)
    nearby.sort(key=lambda words: words.startswith("not "))

    conditions = _conditions(conditions)
    if EMPTY in subject and 1 < len(subject) < len(ANY):
        conditions.append(f"unless {_noun(set(ANY) - subject)} stands on it")
        subject = set(ANY)
    opening = " ".join(filter(None, [_noun(subject), _listed(places), _clauses(clauses)]))
    opening = re.sub(r"^a square on (?=[a-h]\d)", "the square ", opening)
    if len(clauses) == 1:
        opening = re.sub(r"that is (in check|under attack)$", r"\1", opening)
    if nearby and not places and not clauses:
        opening = f"{opening} {nearby.pop(0)}"
    tail = [f"but not {_listed(exceptions, 'or')}"] if exceptions else []
    return ", ".join([opening, *nearby, *conditions, *tail])


def _subject(here: list[tuple[Fact, bool]]) -> set[str]:
    """What can stand on the square."""
    subject = set(ANY)
    for fact, denied in here:
        if not denied:
            subject &= set(fact.subject)
        elif not fact.clause:
            subject -= set(fact.subject)
    return subject


def _listed(items: Sequence[str], word: str = "and") -> str:
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)


def _kinds(symbols: set[str]) -> list[str]:
    return [
        chess.piece_name(kind) for kind, one in enumerate(OURS, 1) if {one, one.lower()} & symbols
    ]


def _noun(subject: set[str]) -> str:
    if EMPTY in subject or not subject:
        return "an empty square" if subject == {EMPTY} else "a square"
    ours, theirs = subject & set(OURS), subject & set(THEIRS)
    if ours and theirs:
        missing = set(OURS + THEIRS) - subject
        if len(missing) < len(subject) and "(" not in _noun(missing):
            return f"a piece (not {_noun(missing)})" if missing else "a piece"
        return f"{_noun(ours)} or {_noun(theirs)}"
    missing = set(OURS if ours else THEIRS) - subject
    if len(missing) <= 2:
        whole = "a piece of ours" if ours else "an enemy piece"
        return f"{whole} (not a {_listed(_kinds(missing), 'or')})" if missing else whole
    kinds = _listed(_kinds(subject), "or")
    if ours:
        return f"our {kinds}"
    return f"the enemy {kinds}" if theirs <= {"q", "k"} else f"an enemy {kinds}"


def _said(words: str, denied: bool) -> str:
    return re.sub(r"\[(.*?)\|(.*?)\]", r"\2" if denied else r"\1", words)


def _clause(fact: Fact, denied: bool, subject: set[str]) -> str:
    """A square is covered and gone to, but a piece is attacked or defended, and taken."""
    clause = _said(fact.clause, denied)
    if not (subject <= set(OURS) or subject <= set(THEIRS)):
        return clause
    by_us = bool(re.search(r"covered by (us|our)\b|^that (we|our)\b", clause))
    verb, opposite = "attacked", "defended"
    if by_us == (subject <= set(OURS)):
        verb, opposite = opposite, verb
    clause = re.sub(r"covered( by us| by them\b)?", verb, clause)
    return re.sub(r"than by (us|them)", f"than {opposite}", clause).replace("go to", "take")


def _only_square(here: list[tuple[Fact, bool]]) -> str | None:
    """The one that ranks, files and such leave, if they leave no other."""
    left = chess.SquareSet(chess.BB_ALL)
    for fact, denied in here:
        if fact.name in FIXED_PLACES:
            squares = chess.SquareSet(FIXED_PLACES[fact.name])
            left &= ~squares if denied else squares
    if len(left) != 1:
        return None
    square = left.pop()
    return (
        f"{chess.square_name(square)} ({chess.square_name(chess.square_mirror(square))} for Black)"
    )


def _clauses(clauses: list[str]) -> str:
    """What is affirmed comes first, and nothing is said twice."""

    def order(clause: str) -> tuple[bool, bool]:
        return not _ABOUT_THE_SUBJECT.match(clause), bool(re.search(r"not\b|\bno\b", clause))

    if any(_IMPLIES_ATTACK.search(clause) for clause in clauses):
        clauses = [one.replace("is attacked and undefended", "is not defended") for one in clauses]
    ordered = sorted(clauses, key=order)
    later = [
        one.removeprefix("that ") if _ABOUT_THE_SUBJECT.match(one) else one for one in ordered[1:]
    ]
    return _listed(ordered[:1] + later)


def _conditions(conditions: list[str]) -> list[str]:
    """With one "when" for all that have it."""
    whens = [one.removeprefix("when ") for one in conditions if one.startswith("when ")]
    others = [one for one in conditions if not one.startswith("when ")]
    return [*others, f"when {_listed(whens)}"] if whens else others
