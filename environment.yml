# Stockfish is not included: see "Scores" in docs/games.md.
name: chessatlas
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pip
  - cairo
  - pip:
      - --constraint constraints.txt
      - --editable .
