# Budgets for millions of positions.
deep_depth: 8
deep_plies: 120000
models:
  large: {fast: {steps: 10000}}
  small: {fast: {steps: 40000}}
  compact: {fast: {steps: 40000}}
curve_boards: 4000
evaluation_boards: 100000
excerpt_boards: 200000
decoder_steps: 1500
boards_per_score_bin: 10000
next_board: {steps: 4000, test_pairs: 20000}
