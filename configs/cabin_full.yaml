# Short colour videos of a whole cabin from four cameras at once: every kind of occupant, belt and
# activity. Remove frame_rate for stills. docs/cabin.md describes the labels.
seed: 0
shots: 4
frames: 20
frame_rate: 10

world:
  # Or passenger_side, overhead, or {name: dash, position: [0, 0.7, 0.55], look_at: [0, 0, 0.5]}
  mounts: [mirror, a_pillar, steering_column, rear_bench]
  front_passenger: {adult: 6, empty: 1, bag: 1, child: 0.5, child_in_seat: 0.5, child_seat: 0.5}
  rear_outer: {empty: 1, adult: 3, child: 2, child_in_seat: 3, child_seat: 1, bag: 1}
  rear_middle: {empty: 5, bag: 2, child: 1}
  belt: 0.8 # the share of people who wear one
  belt_misuse: 0.15 # the share of those who wear it under the arm or behind the back
  activities:
    {driving: 2, steering: 2, phoning: 1, texting: 1, drinking: 1, eating: 1, using_screen: 1,
     reaching_behind: 1, talking: 1, grooming: 1, yawning: 1, dozing: 1, slumped: 1}
  passenger_activities:
    {sitting: 4, feet_on_dashboard: 1, phoning: 1, texting: 2, drinking: 1, eating: 1,
     using_screen: 1, reaching_behind: 0.5, talking: 2, grooming: 1, yawning: 1, dozing: 2,
     slumped: 0.5}

light:
  night: 0.1

camera:
  resolution: [640, 480]
  shift: 0.01
