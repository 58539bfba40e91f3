"""Saved files: reading what any release wrote, and writing what reads back."""
