"""The orchard world."""
