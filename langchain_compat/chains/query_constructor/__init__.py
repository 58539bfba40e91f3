"""Turning a question into a structured query."""
