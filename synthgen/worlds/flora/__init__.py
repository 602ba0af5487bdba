"""Trees, hedges and grass."""
