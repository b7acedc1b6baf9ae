# The run behind "At full size" in docs/results.md.
preset: full
smoothing: 1
chapters: [sweeps, strength, play, print]
# These keep their defaults, since their `full` budgets would add hours on two cores.
dictionary: {expansion: 16, steps: 1000}
sentence_positions: 3000
cause_positions: 1500
play:
  detours: {positions: 60000}
  policy: {steps: 800}
  comparison_steps: 200
  rollout_steps: 500
  reinforcement: {rounds: 5}
  deepchess_steps: 300
  test_turns: 20000
  tournament: {games: 20, policy_games: 100, other_games: 6}
