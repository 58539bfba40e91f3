"""Filtering and reordering documents."""
