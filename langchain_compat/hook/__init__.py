"""How old import paths reach today's code."""
