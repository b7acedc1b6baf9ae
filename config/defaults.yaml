# Every setting, with its default. Change one with `--config min_elo=2200`, or put several in a
# file of your own and pass `--configfile my.yaml`. Settings stick to the output folder.

games: null # A file, folder or glob, or a list of them. null is the bundled sample.
out: results # The output folder.
preset: default # default, smoke, full or club. Several can be combined: club,full.
chapters: [] # Optional chapters to add: sweeps, strength, play, print.
seed: 0

# Which games are kept
min_elo: 2500 # For both players. 0 keeps unrated games too.
speeds: [rapid, classical, correspondence] # Also: bullet, blitz, online (speed unknown).
bots: false # Whether to keep the games of bots and engines.
max_games: null # A seeded sample of this many of the games that pass.
games_per_job: 100000 # A large file is replayed in pieces of about this size.

# Which positions are kept
max_score: 100 # Centipawns, for either side. null applies no score filter and needs no engine.
equal_material: true # As many queens, rooks, minor pieces and pawns on each side.
validation_share: 0.0833 # Of the games. The thesis has 250,000 of 3 million positions,
test_share: 0.1667 # and 500,000.
min_positions: 2000 # With fewer, the run stops and says why.

# Scores, for the plies that have no [%eval]
engine: null # A UCI engine. null looks for stockfish on the PATH and in /usr/games.
depth: 1
smoothing: 5 # Each of those scores becomes the median of this many plies around it. 1 is off.
deep_depth: 10 # Some test games are also searched to this depth,
deep_plies: 4000 # until they add up to this many plies.

# Training
device: auto # auto, cpu or gpu.
recipe: fast # fast or thesis.

fast:
  steps: 1200
  batch: 128
  gpu_batch: 1024 # Takes the place of batch on a GPU.
  rate: 0.02
  decay: 0.02 # Of the kernels, as a share of the rate.
  flip_colours: true # Half of the boards are mirrored, with the colours swapped.
  random_squares: 2 # Up to this many squares of a board are set at random.
  dropout: 0.0 # In front of every layer.
  input_dropout: true # false leaves out the dropout in front of the first layer.
  input_noise: 0.0 # The thesis's AND mask: the chance that it applies to a square.

thesis:
  steps: null # null trains for `epochs`.
  epochs: 100
  batch: 128
  gpu_batch: 1024
  rate: 0.002
  decay: 0.0
  flip_colours: false
  random_squares: 0
  dropout: 0.025
  input_dropout: true
  input_noise: 0.0

# A model has a layout in the thesis's notation. It may have its own `recipe`, and its own values
# for `fast` and `thesis`. Yours are added to these; `large: null` removes one.
# A model of your own has a `file`, `layers` and perhaps an `encoder`: see docs/models.md.
models:
  large:
    layout: 3x3-60|3x3-140|2x2-225|relu_sigmoid
  small:
    layout: 3x3-21|3x3-46|relu_sigmoid
    fast: {steps: 5000, batch: 64}
  compact:
    layout: 1x1-24|1x1-4|128|relu_sigmoid
    fast: {steps: 6000, random_squares: 0}
  motif:
    layout: motifs-28 # Not the thesis's notation: 16 views of the board, of 28 features each.
    recipe: fast
    fast: {steps: 300, rate: 2.0, decay: 0.0, random_squares: 0} # For its decoder.

# Evaluation and pictures
curve_boards: 2000 # Validation boards behind each point of a training curve.
evaluation_boards: 10000 # Of the training and validation boards. All test boards are evaluated.
excerpt_boards: 20000 # Searched for excerpts: half training boards, half validation boards.
excerpts: 8 # Per feature.
decoder_steps: 300 # For the decoder of each inner layer.
boards_per_score_bin: 1000
completion_boards: 500 # Test boards whose pieces are hidden and restored.
map: {model: motif, boards: 2000} # Test boards, laid out by that model's code.

# What features mean
concepts: null # A Python file with concepts of your own: see docs/meaning.md.
concept_boards: 12000 # Of each split, for labels, rules and probes.
climbing_rounds: 40 # In the search for each feature's best legal board.

completer:
  width: 256
  blocks: 1
  steps: 300
  batch: 512

# Pawn structures to complete. Yours are added to these; null removes one.
structures:
  Start position: 8/pppppppp/8/8/8/8/PPPPPPPP/8
  Caro-Kann: 8/pp3ppp/2p1p3/8/3P4/8/PPP2PPP/8
  Carlsbad: 8/pp3ppp/2p5/3p4/3P4/4P3/PP3PPP/8
  Hedgehog: 8/5ppp/pp1pp3/8/2P1P3/8/PP3PPP/8
  King's Indian: 8/ppp2p1p/3p2p1/3Pp3/2P1P3/8/PP3PPP/8

next_board:
  models: [large, small]
  margin: 20 # A move is good if it loses the mover no more than this many centipawns.
  steps: 300 # For each of the four networks trained per model.
  batch: 128
  test_pairs: 4000

sweeps:
  steps: 400 # For every run, with the recipe that `recipe` names.
  seeds: 3
  layout: 3x3-60|3x3-140|2x2-225|relu_sigmoid # Whose activations, dropout and noise are varied.
  activations: [relu_sigmoid, sigmoid_sigmoid, sigmoid_relu, relu_relu]
  dropouts: [0.0, 0.025, 0.05, 0.1, 0.2]
  noises: [0.0, 0.01, 0.05, 0.1]
  code_layout: 1x1-24|1x1-4|128|relu_sigmoid # Whose last layer takes each of the code sizes.
  code_sizes: [32, 64, 96, 128, 192, 250]
  code_steps: 3000 # For those runs. Dense codes need longer.
  layouts:
    - 3x3-60|3x3-140|2x2-225|relu_sigmoid
    - 3x3-60|3x3-100|2x2-180|relu_sigmoid
    - 3x3-60|3x3-140|1x1-140|2x2-225|relu_sigmoid
    - 3x3-70|3x3-100|2x2-180|relu_sigmoid
    - 3x3-70|3x3-140|2x2-225|relu_sigmoid
    - 3x3-60|3x3-120|2x2-180|relu_sigmoid
    - 3x3-60|3x3-100|relu_sigmoid
    - 3x3-60|2x2-100|2x2-150|2x2-200|relu_sigmoid
    - 3x3-60|3x3-80|relu_sigmoid
    - 3x3-60|2x2-140|2x2-140|2x2-225|relu_sigmoid
    - 3x3-21|3x3-46|relu_sigmoid
    - 3x3-60|2x2-100|relu_sigmoid
    - 3x3-60|2x2-100|2x2-150|relu_sigmoid
    - 3x3-60|2x2-120|2x2-180|2x2-240|relu_sigmoid
    - 3x3-60|3x3-120|2x2-180|2x2-240|relu_sigmoid
    - 3x3-60|3x3-100|2x2-140|relu_sigmoid
    - 3x3-21|3x3-46|500|relu_sigmoid
    - 3x3-21|3x3-46|250|relu_sigmoid

play:
  encoder: small # The model whose convolutions start the policy network, and DeepChess's twins.
  policy: {width: 48, blocks: 3, steps: 800, batch: 256, rate: 0.02, decay: 0.02}
  comparison_steps: 200 # For each of two short policies: from the encoder, and from scratch.
  rollout_steps: 500
  reinforcement:
    rounds: 10 # Each plays just enough games for its steps.
    steps: 40
    batch: 256
    rate: 0.001
    trace: 0.95 # How far ahead a move is credited. 1 credits each with the game's outcome.
  value: {width: 32, master_positions: 8, self_play_positions: 16} # Positions per game.
  deepchess_steps: 300
  test_turns: 20000 # Positions of test games behind each figure.
  searched_policy: supervised # Whose priors the search uses: supervised, as in AlphaGo, or reinforced.
  search:
    batch: 24 # Leaves that the networks get at once.
    exploration: 1.2
    rollout_share: 0.75 # Of a leaf's value. The rest is the value network's.
    rollout_plies: 2 # Then a rollout ends its exchange, and counts the material.
  tournament:
    seconds: 0.05 # A move, for the searches and for Stockfish.
    stockfish_elo: 1500
    games: 20 # Of the search against Stockfish, and against its own policy.
    policy_games: 100 # Between the two policies.
    other_games: 6
    jobs: 2

# The strength chapter keeps games of any rating and speed, and needs no engine.
strength_games: null # Like `games`, which null stands for.
styles: null # A CSV file with a column `player`, and one for each scale. null measures four.
strength:
  models: [large, small, motif] # Whose mean activations are among the features.
  most_players: 3000 # A seeded sample of those with 10 or more games.
  folds: 5 # Outer folds, by player.
  search:
    grid: compact # compact, paper, everything or quick: see docs/strength.md.
    population: 12
    generations: 20
    size_limit: null # The most learners in an ensemble.
    most_features: 400 # Those most correlated with the target.
  style_search: {grid: quick, generations: 8, most_features: null} # Where it differs.
