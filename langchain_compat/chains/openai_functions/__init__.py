"""Chains that get structured answers through OpenAI function calls."""
