# A safety test set after the NREC Agricultural Person Detection Dataset (Pezzementi, Tabor and
# others): stereo logs at 7.5 Hz, split 50/25/25 with no person in two splits.
# The matrix has 15 x 4 x 4 = 240 cells. Validation and test have each of them twice, and training
# four times: 1,920 logs of four seconds, or 57,600 stereo pairs.
# A stopped run continues when it is started again.
seed: 0
shots: 1920
frames: 30
frame_rate: 7.5
splits: {train: 50, val: 25, test: 25}
export: [coco, nrec]

matrix:
  world.scenario:
    - in_tree
    - at_edge
    - at_centre
    - in_gap
    - walking_away
    - approaching_edge
    - approaching_centre
    - crossing
    - stepping_out
    - getting_up
    - row_turn
    - lying
    - falling
    - on_ladder
    - empty
  people.outfit: [any, hi_vis, dark, camouflage]
  light.condition: [sun, overcast, dusk, night]
  # world.occlusion: [clear, partial, heavy] # crosses the bands too; treble `shots` to match

world:
  kind: orchard
  occlusion: {clear: 2, partial: 1, heavy: 1}

people:
  pool: 400
  age: [18, 70]

light:
  latitude: [25, 50]
