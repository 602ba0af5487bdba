# A world of your own, named by its file. Its other keys are those of its Options.
shots: 4
frames: 2
world:
  kind: occluders.py
  people: [2, 5]

light:
  night: 0
  # backgrounds: my_hdris # a folder of HDRIs or photos
