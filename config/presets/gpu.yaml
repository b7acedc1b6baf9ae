# A policy network for the play chapter that needs a GPU. It goes after full: preset=full,gpu.
play:
  policy: {width: 128, blocks: 10, steps: 12000, batch: 4096, rate: 0.02, decay: 0.05}
