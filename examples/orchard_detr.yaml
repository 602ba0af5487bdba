# A test matrix of stills from a tractor, for orchard_detr.py.
shots: 48 # twice through the matrix
frames: 2
splits: {test: 1}
export: []

matrix:
  world.occlusion: [clear, partial, heavy]
  world.scenario: [in_tree, at_edge, in_gap, crossing, stepping_out, getting_up, lying, falling]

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
