"""The content of Bedrock's Converse API."""

from __future__ import annotations

from langchain_compat_core.messages.ai import AIMessage, AIMessageChunk
from langchain_compat_core.messages.block_translators.anthropic import tool_use_block
from langchain_compat_core.messages.block_translators.parts import (
    Block,
    as_base64,
    content_as_dicts,
    filled,
    leftovers,
    non_standard,
    omit,
    pick,
    piece_block,
)


def from_converse_input(block: Block) -> list[Block]:
    if len(block) != 1:
        return []
    match block:
        case {"text": text} if text:
            return [{"type": "text", "text": text}]
        case {"document": {"format": "pdf", "source": {"bytes": data}} as given}:
            standard = {"type": "file", "base64": as_base64(data), "mime_type": "application/pdf"}
        case {"document": {"format": "txt", "source": {"text": text}} as given}:
            standard = {"type": "text-plain", "text": text, "mime_type": "text/plain"}
        case {"image": {"format": format, "source": {"bytes": data}} as given}:
            standard = {"type": "image", "base64": as_base64(data), "mime_type": f"image/{format}"}
        case _:
            return []
    return [{**standard, **leftovers(given, "format", "source")}]


def translate_content(message: AIMessage) -> list[Block]:
    """Translate an answer, or a chunk of one."""
    if message.content == "" and not (message.additional_kwargs or message.tool_calls):
        return []
    content = [message.content] if isinstance(message.content, str) else message.content
    return [_translate(block, message) for block in content_as_dicts(content)]


def translate_content_chunk(message: AIMessageChunk) -> list[Block]:
    return translate_content(message)


def _translate(block: Block, message: AIMessage) -> Block:
    match block.get("type"):
        case "text":
            notes = [_citation(citation) for citation in block.get("citations") or ()]
            return {"type": "text", "text": block.get("text", ""), **filled(annotations=notes), **pick(block, "index")}
        case "reasoning_content":
            thought = block.get("reasoning_content") or {}
            extras = filled(**pick(thought, "signature", "redacted_content"))
            extras.update(omit(block, "type", "reasoning_content", "index", "extras"))
            return {"type": "reasoning", **filled(reasoning=thought.get("text"), extras=extras), **pick(block, "index")}
        case "tool_use":
            return tool_use_block(block, message)
        case "input_json_delta" if isinstance(message, AIMessageChunk) and len(message.tool_call_chunks) == 1:
            return piece_block(message.tool_call_chunks[0])
    return non_standard(block)


def _citation(citation: Block) -> Block:
    standard = {"type": "citation", **pick(citation, "title")}
    sources = citation.get("source_content")
    if sources and isinstance(sources, list) and all(isinstance(source, dict) for source in sources):
        standard["cited_text"] = "".join(source.get("text", "") for source in sources)
    return {**standard, **leftovers(citation, "source_content", "title", "index", "extras")}
