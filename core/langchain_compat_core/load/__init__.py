"""Objects as JSON, and back."""
