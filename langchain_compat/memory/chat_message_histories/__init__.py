"""Where the messages of a conversation are kept."""
