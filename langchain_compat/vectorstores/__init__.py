"""What vector store integrations share."""
