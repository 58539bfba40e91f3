"""Having a model grade answers."""
