# In-cabin monitoring: a near-infrared fisheye under the mirror that watches every seat, lit by its
# own lamp, with time-of-flight depth. docs/cabin.md describes the activities and labels.
seed: 0
shots: 6
frames: 3

world:
  mounts: [mirror]
  front_passenger: {adult: 5, empty: 2, bag: 1, child: 0.5, child_in_seat: 0.5, child_seat: 0.5}
  rear_outer: {empty: 3, adult: 2, child: 1, child_in_seat: 2, child_seat: 1, bag: 1}
  rear_middle: {empty: 8, bag: 1, child: 1}
  belt: 0.8
  belt_misuse: 0.15
  activities:
    {driving: 5, steering: 2, phoning: 1, texting: 1, drinking: 1, eating: 1, using_screen: 1,
     reaching_behind: 1, talking: 1, grooming: 1, yawning: 1, dozing: 1, slumped: 0.5}

light:
  night: 0.5

camera:
  resolution: [640, 480]
  spectrum: near_infrared
  lens: fisheye
  fov_deg: [140, 170]
  time_of_flight: true
  shift: 0.01
  # calibration: my_camera.yaml # in place of resolution, lens and fov_deg
