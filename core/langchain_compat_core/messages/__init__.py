"""Chat messages, their chunks and their content blocks."""
