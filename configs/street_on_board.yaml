# Cityscapes' rig at full size: stereo pairs of 2048x1024, in clips of 30 frames at 17 Hz, with a
# 64-beam LiDAR on the roof. A stopped run continues when it is started again.
seed: 0
shots: 500
frames: 30
frame_rate: 17
splits: {train: 6, val: 1, test: 3}
export: [coco, cityscapes]

world:
  kind: street
  rig: on_board

people:
  pool: 100000
  age: [4, 85]

light:
  night: 0.15

camera:
  tilt_deg: 0.7

lidar:
  model: hdl64
