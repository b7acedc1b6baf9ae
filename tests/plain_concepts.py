"""Every concept again, in plain python-chess and for White. Black's use mirrored boards."""

import itertools

import chess
from chess import BISHOP, BLACK, KNIGHT, PAWN, QUEEN, ROOK, WHITE
from chess import square_file as file
from chess import square_rank as rank

MINORS, OFFICERS = (KNIGHT, BISHOP), (KNIGHT, BISHOP, ROOK, QUEEN)


def men(b, *kinds, side=WHITE):
    return [square for kind in kinds for square in b.pieces(kind, side)]


def on(b, text):
    """`Pd4 pe5` asks for those pieces, and `-Pc` for no white pawn on the c-file."""
    return all(
        not any(file(s) == ord(t[2]) - 97 for s in men(b, PAWN, side=t[1] == "P"))
        if t[0] == "-"
        else b.piece_at(chess.parse_square(t[1:])) == chess.Piece.from_symbol(t[0])
        for t in text.split()
    )


def pawn_files(b, side=WHITE):
    return [file(s) for s in men(b, PAWN, side=side)]


def neighbours(b, square, side=WHITE):
    return [s for s in men(b, PAWN, side=side) if abs(file(s) - file(square)) == 1]


def by_pawn(b, side, square):
    return any(b.piece_type_at(s) == PAWN for s in b.attackers(side, square))


def passed(b):
    theirs = men(b, PAWN, side=BLACK)
    return [
        p
        for p in men(b, PAWN)
        if not any(abs(file(s) - file(p)) <= 1 and rank(s) > rank(p) for s in theirs)
    ]


def backward(b, p):
    return (
        neighbours(b, p)
        and all(rank(s) > rank(p) for s in neighbours(b, p))
        and by_pawn(b, BLACK, p + 8)
    )


def chain(b):
    at = {(file(s), rank(s)) for s in men(b, PAWN)}
    return any({(f + d, r + 1), (f + 2 * d, r + 2)} <= at for f, r in at for d in (1, -1))


def majority(b, files):
    return sum(f in files for f in pawn_files(b)) > sum(f in files for f in pawn_files(b, BLACK))


def king_on(b, names):
    return chess.square_name(b.king(WHITE)) in names.split()


def short(b):
    return king_on(b, "g1 h1 g2 h2")


def long(b):
    return king_on(b, "a1 b1 c1 a2 b2")


def shield(b):
    king = b.king(WHITE)
    return sum(
        abs(file(s) - file(king)) <= 1 and rank(s) - rank(king) in (1, 2) for s in men(b, PAWN)
    )


def outpost(b, n):
    return (
        rank(n) in (3, 4, 5)
        and by_pawn(b, WHITE, n)
        and not any(rank(s) > rank(n) for s in neighbours(b, n, BLACK))
    )


def shade(square):
    return (file(square) + rank(square)) % 2


def bad_bishop(b):
    bishops = men(b, BISHOP)
    return len(bishops) == 1 and sum(shade(s) == shade(bishops[0]) for s in men(b, PAWN)) >= 4


def opposite_bishops(b):
    ours, theirs = men(b, BISHOP), men(b, BISHOP, side=BLACK)
    return len(ours) == len(theirs) == 1 and shade(ours[0]) != shade(theirs[0])


def sees(b, kind, *others):
    return [(s, t) for s in men(b, kind) for t in men(b, *others) if t in b.attacks(s)]


def mobility(b):
    return sum(b.color_at(t) != WHITE for s in men(b, *OFFICERS) for t in b.attacks(s))


def space(b):
    return len({t for s in men(b, PAWN) for t in b.attacks(s) if rank(t) >= 4})


def undeveloped(b):
    return sum(rank(s) == 0 for s in men(b, *MINORS))


def officers(b):
    return [piece.piece_type for piece in b.piece_map().values() if piece.piece_type in OFFICERS]


def opening(b):
    home = sum(s in (1, 2, 5, 6) for side in (b, b.mirror()) for s in men(side, *MINORS))
    return len(officers(b)) >= 12 and home >= 3


def structure(text, owner=WHITE):
    return lambda b: on(b if owner == WHITE else b.mirror(), text)


PLAIN = {
    "isolated pawn": lambda b: any(not neighbours(b, p) for p in men(b, PAWN)),
    "doubled pawns": lambda b: len(set(pawn_files(b))) < len(pawn_files(b)),
    "passed pawn": passed,
    "protected passed pawn": lambda b: any(by_pawn(b, WHITE, p) for p in passed(b)),
    "connected passed pawns": lambda b: any(file(p) + 1 in map(file, passed(b)) for p in passed(b)),
    "backward pawn": lambda b: any(backward(b, p) for p in men(b, PAWN)),
    "pawn chain": chain,
    "three pawn islands": lambda b: (
        sum(k for k, _ in itertools.groupby(f in pawn_files(b) for f in range(8))) >= 3
    ),
    "queenside majority": lambda b: majority(b, (0, 1, 2)),
    "kingside majority": lambda b: majority(b, (5, 6, 7)),
    "advanced pawn": lambda b: any(rank(p) >= 5 for p in men(b, PAWN)),
    "classical centre": structure("Pd4 Pe4"),
    "kingside pawn storm": lambda b: sum(file(p) >= 6 and rank(p) >= 3 for p in men(b, PAWN)) >= 2,
    "locked centre": lambda b: (
        {3, 4} <= {file(p) for p in men(b, PAWN) if p + 8 in b.pieces(PAWN, BLACK)}
    ),
    "open centre": structure("-Pd -Pe -pd -pe"),
    "symmetric pawns": lambda b: men(b, PAWN) == men(b.mirror(), PAWN),
    "pawn tension": lambda b: any(by_pawn(b, BLACK, p) for p in men(b, PAWN)),
    "Carlsbad": structure("Pd4 -Pc pc6 pd5 -pe"),
    "isolated queen's pawn": structure("Pd4 -Pc -Pe -pd"),
    "hanging pawns": structure("Pc4 Pd4 -Pb -Pe -pc -pd"),
    "Hedgehog": structure("Pc4 Pe4 -Pd pa6 pb6 pd6 pe6 -pc", BLACK),
    "Maróczy bind": structure("Pc4 Pe4 -Pd -pc"),
    "Stonewall": structure("Pd4 Pe3 Pf4"),
    "French chain": structure("Pd4 Pe5 pd5 pe6", BLACK),
    "King's Indian chain": structure("Pd5 Pe4 pd6 pe5", BLACK),
    "Dragon": structure("Pe4 -Pd pd6 pe7 pg6 -pc", BLACK),
    "Scheveningen": structure("Pe4 -Pd pd6 pe6 -pc", BLACK),
    "Boleslavsky hole": structure("Pe4 -Pd pd6 pe5 -pc", BLACK),
    "Caro-Kann": structure("Pd4 -Pe pc6 pe6 -pd", BLACK),
    "Slav": structure("Pd4 -Pc pc6 pe6 -pd", BLACK),
    "Benoni": structure("Pd5 -Pc pc5 pd6 -pe", BLACK),
    "Grünfeld centre": structure("Pc3 Pd4 Pe4 -Pb -pd"),
    "Botvinnik system": structure("Pc4 Pd3 Pe4"),
    "Spanish centre": structure("Pc3 Pd4 Pe4 pd6 pe5"),
    "castled short": short,
    "castled long": long,
    "uncastled king": structure("Ke1"),
    "full pawn shield": lambda b: (short(b) or long(b)) and shield(b) >= 3,
    "exposed king": lambda b: b.pieces(QUEEN, BLACK) and shield(b) <= 1,
    "active king": lambda b: rank(b.king(WHITE)) >= 2,
    "opposite castling": lambda b: (
        (short(b) and long(b.mirror())) or (long(b) and short(b.mirror()))
    ),
    "kingside fianchetto": structure("Bg2 Pg3"),
    "queenside fianchetto": structure("Bb2 Pb3"),
    "knight outpost": lambda b: any(outpost(b, n) for n in men(b, KNIGHT)),
    "knight on the rim": lambda b: any(file(n) in (0, 7) for n in men(b, KNIGHT)),
    "bishop pair": lambda b: len(men(b, BISHOP)) >= 2 > len(men(b, BISHOP, side=BLACK)),
    "bad bishop": bad_bishop,
    "opposite bishops": opposite_bishops,
    "rook on an open file": lambda b: any(
        file(r) not in pawn_files(b) + pawn_files(b, BLACK) for r in men(b, ROOK)
    ),
    "rook on a half-open file": lambda b: (
        set(map(file, men(b, ROOK))) & set(pawn_files(b, BLACK)) - set(pawn_files(b))
    ),
    "rook on the seventh": lambda b: 6 in map(rank, men(b, ROOK)),
    "rook behind a passed pawn": lambda b: any(
        file(r) == file(p) and r < p for r in men(b, ROOK) for p in passed(b)
    ),
    "connected rooks": lambda b: sees(b, ROOK, ROOK),
    "file battery": lambda b: any(file(s) == file(t) for s, t in sees(b, ROOK, ROOK, QUEEN)),
    "diagonal battery": lambda b: sees(b, BISHOP, QUEEN),
    "in check": lambda b: b.is_attacked_by(BLACK, b.king(WHITE)),
    "pinned piece": lambda b: any(b.is_pinned(WHITE, s) for s in men(b, PAWN, *OFFICERS)),
    "fork": lambda b: any(
        len(set(b.attacks(s)) & set(men(b, *OFFICERS, chess.KING, side=BLACK))) >= 2
        for s in men(b, PAWN, KNIGHT)
    ),
    "hanging piece": lambda b: any(
        b.attackers(BLACK, s) and not b.attackers(WHITE, s) for s in men(b, *OFFICERS)
    ),
    "piece attacked by a pawn": lambda b: any(by_pawn(b, BLACK, s) for s in men(b, *OFFICERS)),
    "greater mobility": lambda b: mobility(b) >= mobility(b.mirror()) + 10,
    "space advantage": lambda b: space(b) >= space(b.mirror()) + 3,
    "lead in development": lambda b: undeveloped(b) + 2 <= undeveloped(b.mirror()),
    "opening": opening,
    "middlegame": lambda b: len(officers(b)) > 6 and not opening(b),
    "endgame": lambda b: len(officers(b)) <= 6,
    "queens off": lambda b: not b.queens,
    "rook ending": lambda b: (
        set(officers(b)) == {ROOK} and men(b, ROOK) and men(b, ROOK, side=BLACK)
    ),
}
