"""The stand-in model: an OpenAI-shaped server on loopback."""
