"""Places that people are put in. Each builds a Scene from options and a seed."""
