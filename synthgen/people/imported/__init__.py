"""Users' own people: MakeHuman packs and rigged models."""
