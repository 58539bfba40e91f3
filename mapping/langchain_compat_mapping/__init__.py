"""Tables only: serialization ids, renamed fields and import paths."""
