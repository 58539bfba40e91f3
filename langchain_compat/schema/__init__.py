"""The base types that old releases kept in `langchain.schema`."""
