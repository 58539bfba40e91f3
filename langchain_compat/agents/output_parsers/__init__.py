"""Parsers that turn what a model said into an agent's decision."""
