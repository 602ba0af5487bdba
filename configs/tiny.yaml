# Four small, rough pictures in a few seconds: for checking an installation or a pipeline.
shots: 2
frames: 2
splits: {train: 1, test: 1}

camera:
  resolution: [160, 120]

render:
  quality: draft
