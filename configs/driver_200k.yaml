# The recipe of Guesdon, Crispim-Junior and Tougne Rodet, "Synthetic Driver Image Generation for
# Human Pose-Related Tasks" (VISAPP 2023): 1,000 configurations of 200 poses, from 100 people and
# 7 types of car. 180,000 images are for training, and 20,000, of 10 other people, for testing.
# docs/performance.md gives its cost. A stopped run continues when it is started again.
seed: 0
shots: 1000
frames: 200
splits: {train: 9, test: 1}

world:
  car: [city, sedan, family, suv, sports, pickup, van]

people:
  pool: 100

light:
  night: 0.2

camera:
  resolution: [640, 480]
