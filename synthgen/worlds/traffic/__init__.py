"""What moves in a street: people, vehicles and the camera's rig."""
