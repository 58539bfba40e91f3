"""What models return."""
