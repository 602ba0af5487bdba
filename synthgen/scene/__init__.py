"""A shot as plain, frozen data: what both the renderer and the labeller read."""
