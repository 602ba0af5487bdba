"""Garments, footwear and accessories, cut to fit each body."""
