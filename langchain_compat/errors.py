"""Errors that `langchain-compat run` shows as one line."""


class MissingKeyError(ValueError):
    """A client has no API key. The message names the variable and the argument that give one."""
