"""Chains that choose another chain for each input."""
