"""What `content_blocks` returns."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from langchain_compat_core.messages.ai import AIMessage, AIMessageChunk
from langchain_compat_core.messages.base import MessageContent
from langchain_compat_core.messages.block_translators.anthropic import from_anthropic_input
from langchain_compat_core.messages.block_translators.bedrock_converse import from_converse_input
from langchain_compat_core.messages.block_translators.google_genai import from_google_input
from langchain_compat_core.messages.block_translators.langchain_v0 import from_v0_input
from langchain_compat_core.messages.block_translators.openai_data import from_openai_input
from langchain_compat_core.messages.block_translators.parts import (
    Block,
    content_as_dicts,
    missing_calls,
    stated_reasoning,
    streaming_pieces,
)
from langchain_compat_core.messages.block_translators.registry import get_translator
from langchain_compat_core.messages.content import KNOWN_BLOCK_TYPES

# Each returns the standard blocks for a block of its format, and nothing for any other.
_INPUT_READERS = (from_v0_input, from_openai_input, from_anthropic_input, from_google_input, from_converse_input)


def standard_input_blocks(content: MessageContent) -> list[Any]:
    """Translate content whose provider is unknown, by the shape of each block."""
    return [standard for block in content_as_dicts(content) for standard in _read(block)]


def _read(block: Block) -> list[Block]:
    given = block["value"] if block.get("type") == "non_standard" and isinstance(block.get("value"), dict) else block
    for reader in _INPUT_READERS:
        if translated := reader(given):
            return translated
    is_standard = block.get("type") in KNOWN_BLOCK_TYPES and "source_type" not in block
    return [block if is_standard else {"type": "non_standard", "value": block}]


def standard_answer_blocks(message: AIMessage) -> list[Any]:
    """Translate an answer: by its provider's translator, or else as input, with reasoning first and calls last."""
    metadata = message.response_metadata
    if metadata.get("output_version") == "v1" and isinstance(message.content, list):
        return message.content
    if translator := get_translator(metadata.get("model_provider") or ""):
        with suppress(NotImplementedError):
            name = "translate_content_chunk" if isinstance(message, AIMessageChunk) else "translate_content"
            return translator[name](message)
    blocks = standard_input_blocks(message.content)
    blocks += (not message.content and streaming_pieces(message)) or missing_calls(message, blocks)
    return blocks if any(block["type"] == "reasoning" for block in blocks) else stated_reasoning(message) + blocks
