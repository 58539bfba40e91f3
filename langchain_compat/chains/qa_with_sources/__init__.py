"""Answers that name their sources."""
