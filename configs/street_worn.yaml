# SANPO's rigs at full size: stereo pairs of 2208x1242 on a walking person's head and chest, in
# walks of 30 s at 15 Hz. Each shot is 1,800 pictures.
seed: 0
shots: 100
frames: 450
frame_rate: 15
splits: {train: 4, test: 1}
export: [sanpo]

world:
  kind: street
  rig: head_and_chest
  people: [10, 50]

people:
  pool: 100000
  age: [4, 85]

light:
  night: 0.1
