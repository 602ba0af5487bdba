"""Skin, eyes, teeth, hair and expressions."""
