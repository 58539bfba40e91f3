"""The Runnable protocol, and one kind of Runnable a file."""
