"""Parsers that turn the reply of a model into a value."""
