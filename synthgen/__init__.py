"""Labelled synthetic images of people, rendered with headless Blender."""
