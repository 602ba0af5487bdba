"""Transforms, triangle meshes, the modelling vocabulary and ray casting."""
