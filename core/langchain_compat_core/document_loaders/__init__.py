"""The bases of everything that turns a source into documents."""
