"""The prompts that only the old `langchain` package had."""
