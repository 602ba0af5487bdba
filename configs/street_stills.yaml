# For detectors and pose models: stills of 1920x1080 from the pavement. In each frame of a shot the
# same people, and the traffic and the camera, are somewhere else.
seed: 0
shots: 1000
frames: 10
splits: {train: 9, test: 1}
export: [coco]

world:
  kind: street
  rig: free
  spread: [25, 100]

people:
  pool: 100000
  age: [4, 85]

light:
  night: 0.15
