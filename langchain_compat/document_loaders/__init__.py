"""Loaders for text files, CSV files and folders."""
