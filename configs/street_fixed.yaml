# For trackers: crowds that cross, hide and return, from a mast over a crossing, in clips of 20 s.
seed: 0
shots: 50
frames: 500
frame_rate: 25
splits: {train: 4, test: 1}
export: [mot]

world:
  kind: street
  rig: fixed
  district: {downtown: 3, park_side: 1}
  people: [40, 100]
  spread: [50, 70]

people:
  pool: 100000
  age: [4, 85]

light:
  night: 0.15
