"""The base classes of completion and chat models."""
