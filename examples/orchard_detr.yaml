# A test matrix of stills from a tractor, for orchard_detr.py.
seed: 7
shots: 24 # once through the matrix
frames: 4
splits: {test: 1}
export: []

matrix:
  world.occlusion: [clear, partial, heavy]
  world.scenario: [in_tree, at_edge, in_gap, crossing, stepping_out, getting_up, lying, falling]

render:
  quality: draft # `standard` is about six times the cost

world:
  kind: orchard

camera:
  baseline: 0 # one eye

people:
  pool: 100
  age: [18, 70]

light:
  latitude: [25, 50]
  condition: {sun: 2, overcast: 1}
