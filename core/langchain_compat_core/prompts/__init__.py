"""Templates that turn variables into the input of a model."""
