"""Material recipes and the textures painted for them."""
