# `chessatlas run --workflow-profile slurm`, which Snakemake finds by the link in profiles/.
# It takes the place of profiles/default.
executor: slurm
jobs: 100
latency-wait: 30

nolock: true
rerun-incomplete: true
rerun-triggers: [mtime, params, input]
quiet: [rules, host]
scheduler: greedy

# For the `full` preset on a few million positions. Times are in minutes. Each rule declares its
# own threads, and those that train claim a GPU with `--config device=gpu`.
set-resources:
  split: {mem_mb: 1000, runtime: 240}
  replay: {mem_mb: 1000, runtime: 15}
  request: {mem_mb: 1000, runtime: 5}
  select: {mem_mb: 4000, runtime: 30}
  score: {mem_mb: 1000, runtime: 240}
  positions: {mem_mb: 6000, runtime: 30}
  train: {mem_mb: 4000, runtime: 120}
  train_decoders: {mem_mb: 4000, runtime: 30}
  import_model: {mem_mb: 4000, runtime: 15}
  reconstruction: {mem_mb: 3000, runtime: 30}
  error_by_score: {mem_mb: 4000, runtime: 30}
  features: {mem_mb: 4000, runtime: 60}
  deconvolution: {mem_mb: 2000, runtime: 15}
  completion: {mem_mb: 2000, runtime: 15}
  glossary: {mem_mb: 3000, runtime: 30}
  meaning: {mem_mb: 8000, runtime: 60}
  probes: {mem_mb: 6000, runtime: 30}
  best_boards: {mem_mb: 3000, runtime: 30}
  train_completer: {mem_mb: 4000, runtime: 120}
  completer: {mem_mb: 3000, runtime: 30}
  browser_export: {mem_mb: 2000, runtime: 10}
  position_map: {mem_mb: 3000, runtime: 15}
  next_board: {mem_mb: 4000, runtime: 120}
  sweep: {mem_mb: 3000, runtime: 120}
  sweep_verdicts: {mem_mb: 1000, runtime: 10}
  portraits: {mem_mb: 6000, runtime: 60}
  rating: {mem_mb: 8000, runtime: 120}
  style: {mem_mb: 8000, runtime: 120}
  policy: {mem_mb: 6000, runtime: 240}
  head_start: {mem_mb: 4000, runtime: 60}
  rollout_policy: {mem_mb: 3000, runtime: 15}
  reinforce: {mem_mb: 4000, runtime: 120}
  value: {mem_mb: 4000, runtime: 60}
  deepchess: {mem_mb: 4000, runtime: 60}
  tournament: {mem_mb: 2000, runtime: 240}
  standings: {mem_mb: 1000, runtime: 10}
  showcase: {mem_mb: 2000, runtime: 10}
  site: {mem_mb: 3000, runtime: 30}
  zip: {mem_mb: 1000, runtime: 10}
  cards: {mem_mb: 2000, runtime: 30}
  print_atlas: {mem_mb: 2000, runtime: 30}
