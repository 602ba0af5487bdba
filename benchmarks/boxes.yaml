# Shots so cheap that the farm can be tried on thousands.
shots: 8
frames: 2
splits: {train: 3, test: 1}
world: {kind: ../tests/boxes_world.py}
render: {quality: draft}
