"""The cabin world: a driver, seated and posed in a car."""
