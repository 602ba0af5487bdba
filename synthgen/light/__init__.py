"""Sun, sky and backdrops."""
