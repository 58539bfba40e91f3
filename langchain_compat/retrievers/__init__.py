"""Retrievers that build on other retrievers and on vector stores."""
