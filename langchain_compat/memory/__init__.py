"""What a chain remembers between calls."""
