"""The stored dataset: its layout, writer and reader."""
