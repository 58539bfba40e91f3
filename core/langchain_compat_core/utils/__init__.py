"""Small helpers that the rest of the core, and its users, share."""
