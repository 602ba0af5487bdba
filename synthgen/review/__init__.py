"""Checking a dataset, and showing it."""
