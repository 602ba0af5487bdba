"""Procedural cars, built from trade dimensions."""
