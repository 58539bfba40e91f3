"""Runnables that only the `langchain` package had."""
