"""Poses from anatomical angles, inverse kinematics and collision checks."""
