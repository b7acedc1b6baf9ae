# A run holds a lock of its own, which dies with it, so a killed run needs no unlocking.
nolock: true
rerun-incomplete: true
quiet: [rules, host]
scheduler: greedy
resources:
  gpu: 1
