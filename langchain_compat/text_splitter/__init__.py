"""Splitting texts into chunks, at the same places as LangChain."""
