"""Translating each provider's content into standard blocks."""
