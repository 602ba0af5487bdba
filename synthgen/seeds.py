"""Randomness with an address, so that no draw disturbs another."""

import hashlib
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Seed:
    """A run's seed and a path of names below it, such as ("shot", 12, "outfit")."""

    root: int
    path: tuple[str | int, ...] = ()

    def child(self, *names: str | int) -> "Seed":
        return Seed(self.root, self.path + names)

    def stream(self, *names: str | int) -> np.random.Generator:
        """A fresh generator; the same address always gives the same numbers."""
        address = "/".join(str(name) for name in self.path + names)
        key = np.frombuffer(hashlib.sha256(address.encode()).digest()[:16], "<u4")
        return np.random.default_rng(np.random.SeedSequence(self.root, spawn_key=key.tolist()))
