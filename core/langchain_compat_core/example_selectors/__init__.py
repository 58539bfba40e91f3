"""Ways to choose the examples of a few-shot prompt."""
