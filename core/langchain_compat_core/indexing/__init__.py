"""Keeping a store in step with its sources."""
