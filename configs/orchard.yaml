# Stereo video from a tractor in an orchard: a demo that renders in three or four minutes on two cores.
# A value is a constant, a range [from, to], or a choice {name: weight}.
# Every key is described in docs/config.md, and the scenarios in docs/orchard.md.
seed: 0
shots: 2 # configurations of orchard, person, light and scenario
frames: 3 # in each; 75 make a log of ten seconds
frame_rate: 7.5 # null gives independent stills
splits: {train: 2, test: 1} # no person is in two splits
export: [coco]

world:
  kind: orchard
  crop: {apple: 1, trellised_apple: 1, orange: 2}
  season: {spring: 2, summer: 3, autumn: 3, winter: 1}
  # scenario: {lying: 2, falling: 1, on_ladder: 1, empty: 1} # by default, all fifteen
  # occlusion: heavy # clear, partial or heavy; by default as it falls
  bonnet: 0.5 # the share of shots with the tractor's bonnet in view

people:
  pool: 100
  age: [18, 70]

light:
  latitude: [25, 50]
  condition: {sun: 6, overcast: 3, dusk: 0.5, night: 0.5}

render:
  quality: standard # draft, standard, high or reference
