"""The life of a street: vehicles, cyclists, crowds and the rigs that watch them."""
