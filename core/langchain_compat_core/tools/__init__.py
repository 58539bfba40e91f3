"""Functions that a model can ask to have run."""
