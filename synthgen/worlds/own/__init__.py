"""Users' own 3D files, as props and as whole sets."""
