"""Handlers that watch a run, and the managers that tell them."""
