"""Ground truth, from rays cast into the triangles that the renderer draws."""
