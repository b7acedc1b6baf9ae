# Budgets for millions of positions.
deep_depth: 8
deep_plies: 120000
models:
  large: {fast: {steps: 6000, batch: 256}}
  small: {fast: {steps: 12000, batch: 256}}
  compact: {fast: {steps: 12000, batch: 256}}
  motif: {fast: {steps: 1000}}
completion_boards: 2000
concept_boards: 30000
dictionary: {expansion: 48, steps: 4000}
sentence_positions: 16000
cause_positions: 3000
climbing_rounds: 80
completer: {width: 384, blocks: 2, steps: 5000, batch: 1024}
curve_boards: 4000
evaluation_boards: 100000
excerpt_boards: 200000
decoder_steps: 600
boards_per_score_bin: 10000
next_board: {steps: 2000, batch: 256, test_pairs: 20000}
play:
  detours: {positions: 600000}
  policy: {steps: 8000}
  comparison_steps: 600
  rollout_steps: 2000
  reinforcement: {rounds: 15}
  value: {master_positions: 3}
  deepchess_steps: 3000
  test_turns: 100000
  tournament: {games: 100, policy_games: 400, other_games: 16}
