"""The answers of Bedrock's older API, which passes on each vendor's own format."""

from __future__ import annotations

from langchain_compat_core.messages.ai import AIMessage, AIMessageChunk
from langchain_compat_core.messages.block_translators import anthropic
from langchain_compat_core.messages.block_translators.parts import Block, missing_calls, streaming_pieces


def translate_content(message: AIMessage) -> list[Block]:
    if "claude" not in message.response_metadata.get("model_name", "").lower():
        raise NotImplementedError("Only Claude's answers have a format of their own.")
    blocks = anthropic.translate_content(message)
    return blocks + missing_calls(message, blocks)


def translate_content_chunk(message: AIMessageChunk) -> list[Block]:
    """Read a chunk as Claude's, since chunks do not name their model."""
    if message.content == "" and not (message.additional_kwargs or message.tool_calls):
        return []
    return anthropic.translate_content(message) + ([] if message.content else streaming_pieces(message))
