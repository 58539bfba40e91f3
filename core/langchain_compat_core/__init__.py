"""A small Runnable core with the public module paths of `langchain_core`."""
