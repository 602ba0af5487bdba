shots: 8
frames: 2
splits: {train: 3, test: 1}
world: {kind: boxes.py}
render: {quality: draft}
