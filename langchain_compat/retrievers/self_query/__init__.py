"""Letting a model write the filter of a search."""
