"""Stand-ins for LangChain's partner packages, served where those are not installed."""
