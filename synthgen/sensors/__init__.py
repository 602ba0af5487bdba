"""Lenses, cameras, and the way from light to an 8-bit picture."""
