"""Anthropic's content."""

from __future__ import annotations

from langchain_compat_core.messages.ai import AIMessage, AIMessageChunk
from langchain_compat_core.messages.block_translators.parts import (
    Block,
    call_block,
    content_as_dicts,
    filled,
    is_streaming,
    json_object,
    leftovers,
    non_standard,
    omit,
    pick,
    piece_block,
    streaming_pieces,
)

_DOCUMENT_PLACES = ("char_location", "content_block_location", "page_location", "search_result_location")


def from_anthropic_input(block: Block) -> list[Block]:
    match block:
        case {"type": "thinking"} if isinstance(block.get("thinking", ""), str):
            return [_reasoning(block)]
        case {"type": "document" | "image" as kind, "source": {"type": _} as source}:
            base = {"type": "file" if kind == "document" else kind, **leftovers(block, "source")}
        case _:
            return []
    match source:
        case {"type": "base64", "data": data, "media_type": mime_type}:
            return [{**base, "base64": data, "mime_type": mime_type}]
        case {"type": "url", "url": url}:
            return [{**base, "url": url}]
        case {"type": "file", "file_id": file_id}:
            return [{**base, "file_id": file_id}]
        case {"type": "text", "data": text} if kind == "document":
            return [{**base, "type": "text-plain", "text": text, "mime_type": block.get("media_type", "text/plain")}]
    return [{"type": "non_standard", "value": block}]


def translate_content(message: AIMessage) -> list[Block]:
    """Translate an answer, or a chunk of one."""
    content = [message.content] if isinstance(message.content, str) else message.content
    blocks = [_translate(block, message) for block in content_as_dicts(content)]
    if message.response_metadata.get("stop_reason") == "refusal" and all(b["type"] != "refusal" for b in blocks):
        details = message.response_metadata.get("stop_details")
        details = details if isinstance(details, dict) else {}
        extras = filled(category=details.get("category"))
        blocks.append({"type": "refusal", "refusal": details.get("explanation") or "", **filled(extras=extras)})
    return blocks


def translate_content_chunk(message: AIMessageChunk) -> list[Block]:
    return translate_content(message)


def _translate(block: Block, message: AIMessage) -> Block:
    index = pick(block, "index")
    match block.get("type"):
        case "text":
            notes = [_annotation(citation) for citation in block.get("citations") or ()]
            return {"type": "text", "text": block.get("text", ""), **filled(annotations=notes), **index}
        case "refusal":
            return {
                "type": "refusal",
                "refusal": block.get("refusal", ""),
                **filled(extras=block.get("extras")),
                **index,
            }
        case "thinking":
            return _reasoning(block)
        case "tool_use":
            return {**tool_use_block(block, message), **filled(extras=pick(block, "caller", "toolset_name"))}
        case "input_json_delta" if isinstance(message, AIMessageChunk):
            if len(message.tool_call_chunks) == 1:
                return piece_block(message.tool_call_chunks[0])
            return {"type": "server_tool_call_chunk", "args": block.get("partial_json", ""), **index}
        case "server_tool_use" | "mcp_tool_use":
            return {**_server_call(block, message), **index}
        case str(kind) if kind.endswith("_tool_result"):
            output = block.get("content")
            failed = block.get("is_error") or (isinstance(output, dict) and output.get("error_code"))
            return {
                "type": "server_tool_result",
                "tool_call_id": block.get("tool_use_id", ""),
                "status": "error" if failed else "success",
                "extras": {"block_type": kind, **omit(block, "type", "tool_use_id", "content", "is_error", "index")},
                **filled(output=output),
                **index,
            }
    return non_standard(block)


def tool_use_block(block: Block, message: AIMessage) -> Block:
    """Translate `tool_use`, preferring the message's parsed call: a streamed block's own input is unfinished."""
    if len(pieces := streaming_pieces(message)) == 1:
        return pieces[0]
    calls = [call for call in message.tool_calls if len(message.tool_calls) == 1 or call["id"] == block.get("id", "")]
    own = {"name": block.get("name", ""), "args": block.get("input", {}), "id": block.get("id", "")}
    return {**call_block(calls[0] if calls else own), **pick(block, "index")}


def _reasoning(block: Block) -> Block:
    extras = leftovers(block, "thinking", "index", "extras")
    return {"type": "reasoning", "reasoning": block.get("thinking", ""), **pick(block, "index"), **extras}


def _server_call(block: Block, message: AIMessage) -> Block:
    name, extras = block.get("name", ""), omit(block, "type", "name", "input", "partial_json", "id", "index")
    if block["type"] == "mcp_tool_use":
        name, extras = "remote_mcp", {**filled(tool_name=name), **extras}
    call = {"name": "code_interpreter" if name == "code_execution" else name, "id": block.get("id", "")}
    call.update(filled(extras=extras))
    if block.get("input") == {} and "partial_json" not in block and is_streaming(message):
        return {"type": "server_tool_call_chunk", **call, "args": ""}
    args = block.get("input") or json_object(block.get("partial_json")) or {}
    return {"type": "server_tool_call", **call, "args": args}


def _annotation(citation: Block) -> Block:
    match citation:
        case {"type": "web_search_result_location", "cited_text": text, "url": url}:
            used, source = "url", {"url": url}
        case {"type": kind, "cited_text": text} if kind in _DOCUMENT_PLACES:
            used, source = (
                "document_title",
                {"title": citation["document_title"]} if "document_title" in citation else {},
            )
        case _:
            return {"type": "non_standard_annotation", "value": citation}
    extras = leftovers(citation, used, "cited_text", "title", "index", "extras")
    return {"type": "citation", "cited_text": text, **filled(title=citation.get("title")), **source, **extras}
