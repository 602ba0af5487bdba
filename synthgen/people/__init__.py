"""Bodies, heads and clothes, assembled into figures that can be posed."""
