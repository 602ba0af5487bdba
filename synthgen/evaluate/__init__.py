"""Scoring predictions against a dataset, and degrading its pictures."""
