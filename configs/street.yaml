# Streets from a car's stereo camera: a demo of short, small clips. street_on_board is full size.
# A value is a constant, a range [from, to], or a choice {name: weight}.
# Every key is described in docs/config.md.
seed: 0
shots: 2 # streets, each with its own people, traffic and light
frames: 5
frame_rate: 17 # without it, frames are independent stills
splits: {train: 9, test: 1} # no person is in two splits
export: [coco]

world:
  kind: street
  rig: on_board # or head, chest, head_and_chest, fixed, free
  district: {downtown: 2, residential: 1, park_side: 1}
  weather: {dry: 8, wet: 1.5, fog: 0.5}
  people: [12, 32]
  cyclists: [0, 2]

people:
  pool: 100000
  age: [4, 85]

light:
  night: 0.15

camera:
  resolution: [768, 384]
  tilt_deg: 0.7

render:
  quality: standard # draft, standard, high or reference
