"""Stores that find documents by their vectors."""
