"""LangChain objects in the shapes of other libraries."""
