"""The second pass over PGN: plays the main line of each game, and reads its scores."""

import numpy as np
from numpy.typing import NDArray

from chessatlas.board.position import NO_MOVE, play, start
from chessatlas.board.san import IS_CASTLING, PIECE_TYPES, Text, parse_move
from chessatlas.compiled import kernel
from chessatlas.games.scan import (
    CLOSE_COMMENT,
    CLOSES_VARIATION,
    COLON,
    DASH,
    DOT,
    FILLER,
    IS_BLANK,
    IS_DIGIT,
    IS_LETTER,
    LETTER_E,
    OPEN_COMMENT,
    OPENS_VARIATION,
    PERCENT,
    SEMICOLON,
    ZERO,
    characters,
    line_end,
    starts_line,
)
from chessatlas.games.scores import LONGEST_MATE, MATE, MAX_CENTIPAWNS, NO_SCORE, Scores
from chessatlas.games.table import Indices, Ragged, offsets_of

MAX_PLIES = 5000
MAX_NESTING = 100
LONGEST_WORD = 8

FAULTS = ("", "illegal move", "null move", "no moves", "truncated", "too long", "nested too deep")
SOUND, ILLEGAL_MOVE, NULL_MOVE, NO_MOVES, TRUNCATED, TOO_LONG, TOO_DEEP = range(len(FAULTS))

HASH, PLUS, COMMA, NAG = b"#+,$"
EVAL = np.frombuffer(b"%eval", np.uint8)
# Signs inside a move that carry no meaning, as in e2-e4, N:f3, exd8=Q and e8/Q.
IS_JOINER = characters(b"xX-=/" + bytes([COLON, FILLER]))
IS_WORD = (IS_LETTER | IS_DIGIT | characters(b"@")) & (1 - IS_JOINER)
BEFORE_SCORE = IS_BLANK | characters("#+-\xa0".encode())
STARTS_WORD = IS_LETTER | characters(b"0@")
IS_IDLE = characters(b" \n.123456789+")
# Words that are no moves: en passant in three spellings, a novelty, a diagram, a remark.
ASIDES = np.array([int.from_bytes(word) for word in b"e p ep N TN D RR".split()])
NULL_WORDS = np.array([int.from_bytes(word) for word in b"Z0 0000 @@@@ null".split()])
MULTIPLIER = 0x2545F4914F6CDD1D


@kernel
def _is_among(word: Text, length: int, words: Indices) -> bool:
    code = 0
    for at in range(length):
        code = code << 8 | word[at]
    found = False
    for known in words:
        found |= known == code
    return found


@kernel
def _digits(text: Text, at: int, end: int) -> tuple[int, int]:
    number = 0
    while at < end and IS_DIGIT[text[at]]:
        number = min(number * 10 + text[at] - ZERO, 10**9)
        at += 1
    return number, at


@kernel
def _read_eval(text: Text, at: int, end: int, black_to_move: int) -> tuple[int, int, bool]:
    """The score after `%eval`, read as pawns and as ChessBase would mean it.

    ChessBase writes whole centipawns and a depth: `17,23`. Also says whether it has a decimal
    point, which ChessBase never writes.
    """
    negative, is_mate = False, False
    while at < end and BEFORE_SCORE[text[at]]:
        negative, is_mate = negative or text[at] == DASH, is_mate or text[at] == HASH
        at += 1
    if at + 2 < end and text[at] == 0xE2 and text[at + 1] == 0x88:  # The minus sign, U+2212.
        negative, at = True, at + 3
    whole, after = _digits(text, at, end)
    pointed = after < end and text[after] == DOT
    if after == at and not (pointed and after + 1 < end and IS_DIGIT[text[after + 1]]):
        return NO_SCORE, NO_SCORE, False
    sign = -1 if negative else 1
    if is_mate:
        sign = sign if whole else 2 * black_to_move - 1
        return (
            sign * (MATE - min(whole, LONGEST_MATE)),
            sign * (MATE - min(whole, LONGEST_MATE)),
            False,
        )
    thousandths = whole * 1000
    if pointed:
        for place in range(min(3, _digits(text, after + 1, end)[1] - after - 1)):
            thousandths += (text[after + 1 + place] - ZERO) * 10 ** (2 - place)
    score = sign * min((thousandths + 5) // 10, MAX_CENTIPAWNS)
    has_depth = after < end and text[after] == COMMA
    return score, sign * min(whole, MAX_CENTIPAWNS) if has_depth else score, pointed


@kernel
def _find_eval(text: Text, at: int) -> tuple[int, int]:
    """In the comment at `at`: where its score starts, or -1, and where the comment ends."""
    found = -1
    while at < len(text) and text[at] != CLOSE_COMMENT:
        if text[at] == PERCENT and found < 0 and at + len(EVAL) < len(text):
            matched = 1
            while matched < len(EVAL) and text[at + matched] | 32 == EVAL[matched]:
                matched += 1
            if matched == len(EVAL):
                found = at + matched
        at += 1
    return found, at


@kernel
def _read_word(text: Text, at: int, word: Text) -> tuple[int, int]:
    """Copies the letters and digits of the move at `at`. Returns their count and its end."""
    length = 0
    while at < len(text):
        sign = text[at]
        if IS_WORD[sign]:
            trails = length > 2 and sign == LETTER_E and IS_DIGIT[text[at - 1]]
            if trails and at + 1 < len(text) and text[at + 1] in (DOT, ord("p")):  # exd6e.p.
                break
            word[min(length, LONGEST_WORD - 1)] = sign
            length += 1
        elif not IS_JOINER[sign]:
            if not OPENS_VARIATION[sign] or at + 2 >= len(text) or length >= LONGEST_WORD:
                break
            if not (CLOSES_VARIATION[text[at + 2]] and PIECE_TYPES[text[at + 1]]):
                break
            word[length] = text[at + 1]  # e8(Q)
            return length + 1, at + 3
        at += 1
    return min(length, LONGEST_WORD), at


@kernel
def _play_game(
    text: Text, moves: NDArray[np.int16], scores: Scores, chessbase: Scores, word: Text
) -> tuple[int, int]:
    """Returns the plies played, and the fault that stopped it, if any."""
    position, plies, depth, at, pointed = start(), 0, 0, 0, False
    while at < len(text):
        sign = text[at]
        if IS_IDLE[sign]:
            at += 1
        elif STARTS_WORD[sign]:
            in_number = sign == ZERO and at > 0 and (IS_DIGIT[text[at - 1]] or text[at - 1] == NAG)
            if depth or in_number:
                at += 1
                continue
            length, after = _read_word(text, at, word)
            move = parse_move(position, word, length)
            if move != NO_MOVE:
                if plies == MAX_PLIES:
                    return plies, TOO_LONG
                position = play(position, move)
                moves[plies], scores[plies], chessbase[plies] = move, NO_SCORE, NO_SCORE
                plies += 1
            elif _is_among(word, length, NULL_WORDS):
                return plies, NULL_MOVE
            elif sign == ZERO and length > 1 and not IS_CASTLING[word[1]] and IS_DIGIT[word[1]]:
                after = _digits(text, at, len(text))[1]  # A move number such as 01.
            elif not _is_among(word, length, ASIDES):
                return plies, ILLEGAL_MOVE
            at = after
        elif sign == OPEN_COMMENT:
            found, at = _find_eval(text, at)
            if found >= 0 and plies and not depth and scores[plies - 1] == NO_SCORE:
                score, other, has_point = _read_eval(text, found, at, position.black_to_move)
                scores[plies - 1], chessbase[plies - 1], pointed = score, other, pointed | has_point
        elif sign == SEMICOLON or (sign == PERCENT and starts_line(text, at)):
            at = line_end(text, at, len(text))
        elif sign == DASH and not depth and _is_null_move(text, at):
            return plies, NULL_MOVE
        else:
            depth = max(0, depth + OPENS_VARIATION[sign] - CLOSES_VARIATION[sign])
            if depth > MAX_NESTING:
                return plies, TOO_DEEP
            at += 1
    if not pointed:
        for ply in range(plies):
            scores[ply] = chessbase[ply]
    return plies, SOUND if plies else NO_MOVES


@kernel
def _is_null_move(text: Text, at: int) -> bool:
    if at + 1 == len(text) or text[at + 1] != DASH:
        return False
    alone = at + 2 == len(text) or text[at + 2] != PLUS  # `--+` is a verdict on the position.
    return bool(alone and (at == 0 or IS_BLANK[text[at - 1]] or text[at - 1] == DOT))


@kernel
def _play_games(
    text: Text,
    offsets: Indices,
    moves: NDArray[np.int16],
    scores: Scores,
    outcomes: Indices,
    scratch: tuple[Scores, Text],
) -> int:
    total = 0
    for game in range(len(outcomes)):
        movetext = text[offsets[game] : offsets[game + 1]]
        plies, fault = _play_game(movetext, moves[total:], scores[total:], scratch[0], scratch[1])
        key = plies
        for move in moves[total : total + plies]:
            key = (key ^ move) * MULTIPLIER
            key ^= key >> 29 & (1 << 35) - 1
        outcomes[game, 0], outcomes[game, 1], outcomes[game, 2] = plies, fault, key
        total += plies if fault == SOUND else 0
    return total


def play_movetexts(movetexts: Ragged) -> tuple[Ragged, Ragged, Indices]:
    """The moves and scores of each game, both empty after a fault.

    Also a row per game: the plies played, the index of its fault, and a hash of its moves.
    """
    room = len(movetexts.values) // 2  # No move is shorter than two letters.
    moves, scores = np.empty(room, np.int16), np.empty(room, np.int16)
    outcomes = np.empty((len(movetexts), 3), np.int64)
    scratch = np.empty(MAX_PLIES, np.int16), np.empty(LONGEST_WORD, np.uint8)
    total = _play_games(movetexts.values, movetexts.offsets, moves, scores, outcomes, scratch)
    offsets = offsets_of(np.where(outcomes[:, 1] == SOUND, outcomes[:, 0], 0))
    return Ragged(moves[:total], offsets), Ragged(scores[:total], offsets), outcomes
