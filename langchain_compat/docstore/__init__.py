"""Looking up documents by id."""
