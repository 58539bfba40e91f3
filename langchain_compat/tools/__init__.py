"""The few tools that need no outside service."""
