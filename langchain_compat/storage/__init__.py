"""Key-value stores on disk, and stores that encode what they hold."""
