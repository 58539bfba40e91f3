"""Handlers that keep the tree of runs."""
