// Reads what a user pastes, a FEN or a game, into a list of {fen, move}. Throws a message if bad.
const Position = {
  START: "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1",
  LONGEST: 200_000,

  read(pasted) {
    if (pasted.length > this.LONGEST) throw new Error("That is too long. Paste one game.");
    const text = pasted.trim().replace(/^\[FEN "([^"]*)"\]$|^["'“](.*)["'”]$/, "$1$2").trim();
    if (!text) throw new Error("Paste a FEN or a game.");
    return /^[^\s[{.]*\//.test(text) ? [{ fen: this.readFen(text) }] : this.readGame(text);
  },

  // Kings may be missing, since a model can be shown any pieces.
  readFen(text) {
    const [placement, turn = "w", castling = "-", passed = "-", ...clocks] = text.split(/[\s_]+/);
    const ranks = placement.split("/");
    const stray = placement.match(/[^pnbrqkPNBRQK1-8/]/u);
    if (stray) throw new Error(`This is not a FEN: “${stray[0]}” is no piece.`);
    if (ranks.length !== 8) throw new Error(`This is not a FEN: it has ${ranks.length} ranks, not 8.`);
    ranks.forEach((rank, row) => {
      const squares = Boards.fromPlacement(rank).length;
      if (squares !== 8) throw new Error(`This is not a FEN: rank ${8 - row} has ${squares} squares, not 8.`);
    });
    if (!/^[wb]$/.test(turn)) throw new Error(`This is not a FEN: the turn is “${turn}”, not w or b.`);
    const counts = [0, 1].map((at) => (/^\d+$/.test(clocks[at]) ? clocks[at] : at));
    return [placement, turn, castling, passed, ...counts].join(" ");
  },

  readGame(text) {
    const game = new chessjs.Chess();
    const first = text.split(/\n\s*\n(?=\[Event )/)[0];
    // Lichess and ChessBase write some things that chess.js's grammar lacks.
    const plain = first.replace(/\{[^}]*\}/g, " ").replace(/^\[(?!FEN |SetUp ).*\]\s*$/gm, "").replace(/½/g, "1/2").replace(/…/g, "...");
    try {
      game.loadPgn(plain.replace(/\b0-0(-0)?\b/g, (castling) => castling.replaceAll("0", "O")).trim());
    } catch (error) {
      const move = error.message.match(/Invalid move in PGN: (.*)/);
      throw new Error(move && /\d|O-O/.test(move[1]) ? `The move ${move[1]} is not legal there.` : "This is neither a FEN nor a game in PGN.");
    }
    const moves = game.history({ verbose: true });
    const named = (move) => `${move.before.split(" ")[5]}${move.color === "w" ? "." : "..."} ${move.san}`;
    return [{ fen: moves[0]?.before ?? game.fen() }, ...moves.map((move) => ({ fen: move.after, move: named(move) }))];
  },

  // A legal move brings castling, en passant and promotion with it. Any other just moves the piece.
  afterMove(fen, from, to, placement) {
    try {
      const game = new chessjs.Chess(fen);
      return game.move({ from, to, promotion: "q" }).after;
    } catch {
      return this.withPlacement(fen, placement);
    }
  },

  withPlacement(fen, placement) {
    const [, turn, rights] = fen.split(" ");
    const board = Boards.fromPlacement(placement);
    const homes = { K: [4, 7, "KR"], Q: [4, 0, "KR"], k: [60, 63, "kr"], q: [60, 56, "kr"] };
    const kept = Object.entries(homes).filter(([right, [king, rook, men]]) => rights.includes(right) && board[king] + board[rook] === men);
    return `${placement} ${turn} ${kept.map(([right]) => right).join("") || "-"} - 0 1`;
  },
};
