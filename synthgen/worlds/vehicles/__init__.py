"""Road vehicles, from outside."""
