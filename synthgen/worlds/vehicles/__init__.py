"""Vehicles as seen from outside."""
