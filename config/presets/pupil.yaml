# The play chapter's network with `pupil`'s size and budget. It goes after full: preset=full,pupil.
play:
  detours: {positions: 1150000, depth: 5}
  policy: {width: 64, blocks: 6, steps: 25500, batch: 256, rate: 0.015, decay: 0.02, half: true}
