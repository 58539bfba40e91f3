"""Agents, which decide what to do next, and the executor that does it."""
