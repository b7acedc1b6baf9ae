$schema: https://json-schema.org/draft/2020-12/schema
description: The settings of a run. config/defaults.yaml says what each one means.

$defs:
  count: {type: integer, minimum: 1}
  natural: {type: integer, minimum: 0}
  share: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 0.5}
  chance: {type: number, minimum: 0, exclusiveMaximum: 1}
  positive: {type: number, exclusiveMinimum: 0}
  fraction: {type: number, minimum: 0, maximum: 1}
  depth: {type: integer, minimum: 1, maximum: 60}
  recipe_name: {enum: [fast, thesis]}
  words: {type: array, items: {type: string, minLength: 1}}
  chances: {type: array, items: {$ref: "#/$defs/chance"}}
  places: {type: [array, "null"], minItems: 1, items: {type: string, minLength: 1}}
  search:
    type: object
    additionalProperties: false
    properties:
      grid: {enum: [compact, paper, everything, quick]}
      population: {type: integer, minimum: 2}
      generations: {$ref: "#/$defs/natural"}
      size_limit: {type: [integer, "null"], minimum: 1}
      most_features: {type: [integer, "null"], minimum: 1}
  recipe:
    type: object
    additionalProperties: false
    properties:
      steps: {type: [integer, "null"], minimum: 1}
      epochs: {$ref: "#/$defs/count"}
      batch: {$ref: "#/$defs/count"}
      gpu_batch: {$ref: "#/$defs/count"}
      rate: {type: number, exclusiveMinimum: 0}
      decay: {type: number, minimum: 0}
      flip_colours: {type: boolean}
      random_squares: {type: integer, minimum: 0, maximum: 64}
      dropout: {$ref: "#/$defs/chance"}
      input_dropout: {type: boolean}
      input_noise: {$ref: "#/$defs/chance"}

type: object
additionalProperties: false
properties:
  games: {$ref: "#/$defs/places"}
  out: {type: string, minLength: 1}
  preset: {type: array, items: {enum: [default, smoke, full, club, gpu]}}
  chapters: {type: array, items: {enum: [sweeps, strength, play, print]}}
  seed: {type: integer, minimum: 0, maximum: 2000000000}

  min_elo: {$ref: "#/$defs/natural"}
  speeds:
    type: array
    minItems: 1
    items: {enum: [bullet, blitz, rapid, classical, correspondence, online]}
  bots: {type: boolean}
  max_games: {type: [integer, "null"], minimum: 1}
  games_per_job: {$ref: "#/$defs/count"}

  max_score: {type: [integer, "null"], minimum: 0, maximum: 30000}
  equal_material: {type: boolean}
  validation_share: {$ref: "#/$defs/share"}
  test_share: {$ref: "#/$defs/share"}
  min_positions: {$ref: "#/$defs/count"}

  engine: {type: [string, "null"], minLength: 1}
  depth: {$ref: "#/$defs/depth"}
  smoothing: {enum: [1, 3, 5, 7, 9]}
  deep_depth: {$ref: "#/$defs/depth"}
  deep_plies: {$ref: "#/$defs/natural"}

  device: {enum: [auto, cpu, gpu]}
  recipe: {$ref: "#/$defs/recipe_name"}
  fast: {$ref: "#/$defs/recipe"}
  thesis: {$ref: "#/$defs/recipe"}
  models:
    type: object
    propertyNames: {type: string, pattern: "^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$"}
    additionalProperties:
      type: [object, "null"]
      additionalProperties: false
      properties:
        file: {type: string}
        layers: {type: array, minItems: 1, uniqueItems: true, items: {type: string}}
        encoder: {type: string}
        layout: {type: string}
        recipe: {$ref: "#/$defs/recipe_name"}
        fast: {$ref: "#/$defs/recipe"}
        thesis: {$ref: "#/$defs/recipe"}

  curve_boards: {$ref: "#/$defs/count"}
  evaluation_boards: {$ref: "#/$defs/count"}
  excerpt_boards: {type: integer, minimum: 2}
  excerpts: {type: integer, minimum: 1, maximum: 50}
  decoder_steps: {$ref: "#/$defs/count"}
  boards_per_score_bin: {$ref: "#/$defs/count"}
  completion_boards: {$ref: "#/$defs/count"}
  map:
    type: object
    additionalProperties: false
    properties:
      model: {type: string}
      boards: {type: integer, minimum: 1, maximum: 20000}
  concepts: {type: [string, "null"]}
  concept_boards: {$ref: "#/$defs/count"}
  climbing_rounds: {$ref: "#/$defs/count"}
  completer:
    type: object
    additionalProperties: false
    properties:
      width: {$ref: "#/$defs/count"}
      blocks: {$ref: "#/$defs/natural"}
      steps: {$ref: "#/$defs/count"}
      batch: {$ref: "#/$defs/count"}
  structures:
    type: object
    propertyNames: {type: string}
    additionalProperties: {type: [string, "null"]}

  next_board:
    type: object
    additionalProperties: false
    properties:
      models: {$ref: "#/$defs/words"}
      margin: {$ref: "#/$defs/natural"}
      steps: {$ref: "#/$defs/count"}
      batch: {$ref: "#/$defs/count"}
      test_pairs: {$ref: "#/$defs/count"}

  sweeps:
    type: object
    additionalProperties: false
    properties:
      steps: {$ref: "#/$defs/count"}
      seeds: {$ref: "#/$defs/count"}
      layout: {type: string}
      activations: {$ref: "#/$defs/words"}
      dropouts: {$ref: "#/$defs/chances"}
      noises: {$ref: "#/$defs/chances"}
      code_layout: {type: string}
      code_steps: {$ref: "#/$defs/count"}
      code_sizes: {type: array, items: {$ref: "#/$defs/count"}}
      layouts: {$ref: "#/$defs/words"}

  play:
    type: object
    additionalProperties: false
    properties:
      encoder: {type: string}
      policy:
        type: object
        additionalProperties: false
        properties:
          width: {$ref: "#/$defs/count"}
          blocks: {$ref: "#/$defs/count"}
          steps: {$ref: "#/$defs/count"}
          batch: {$ref: "#/$defs/count"}
          rate: {$ref: "#/$defs/positive"}
          decay: {type: number, minimum: 0}
      comparison_steps: {$ref: "#/$defs/count"}
      rollout_steps: {$ref: "#/$defs/count"}
      reinforcement:
        type: object
        additionalProperties: false
        properties:
          rounds: {$ref: "#/$defs/count"}
          steps: {$ref: "#/$defs/count"}
          batch: {$ref: "#/$defs/count"}
          rate: {$ref: "#/$defs/positive"}
          trace: {$ref: "#/$defs/fraction"}
      value:
        type: object
        additionalProperties: false
        properties:
          width: {$ref: "#/$defs/count"}
          master_positions: {$ref: "#/$defs/count"}
          self_play_positions: {$ref: "#/$defs/count"}
      deepchess_steps: {$ref: "#/$defs/count"}
      test_turns: {type: integer, minimum: 10}
      searched_policy: {enum: [reinforced, supervised]}
      search:
        type: object
        additionalProperties: false
        properties:
          batch: {type: integer, minimum: 1, maximum: 4096}
          exploration: {$ref: "#/$defs/positive"}
          rollout_share: {$ref: "#/$defs/fraction"}
          rollout_plies: {type: integer, minimum: 0, maximum: 1000}
      tournament:
        type: object
        additionalProperties: false
        properties:
          seconds: {type: number, minimum: 0.001}
          stockfish_elo: {type: integer, minimum: 1350, maximum: 2850}
          games: {$ref: "#/$defs/count"}
          policy_games: {$ref: "#/$defs/count"}
          other_games: {$ref: "#/$defs/count"}
          jobs: {$ref: "#/$defs/count"}

  strength_games: {$ref: "#/$defs/places"}
  styles: {type: [string, "null"]}
  strength:
    type: object
    additionalProperties: false
    properties:
      models: {$ref: "#/$defs/words"}
      most_players: {type: integer, minimum: 10, maximum: 20000}
      folds: {type: integer, minimum: 2}
      search: {$ref: "#/$defs/search"}
      style_search: {$ref: "#/$defs/search"}
