"""The output parsers that only the old `langchain` package had."""
