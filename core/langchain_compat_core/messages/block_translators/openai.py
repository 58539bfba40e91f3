"""OpenAI's answers: a text from chat completions, or a list of items from the Responses API."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from langchain_compat_core.messages.ai import AIMessage, AIMessageChunk
from langchain_compat_core.messages.block_translators.openai_data import reasoning_of_summary
from langchain_compat_core.messages.block_translators.parts import (
    Block,
    call_block,
    content_as_dicts,
    filled,
    is_streaming,
    json_object,
    leftovers,
    omit,
    pick,
    streaming_pieces,
)
from langchain_compat_core.messages.content import KNOWN_BLOCK_TYPES

_ITEM_IDS = "__openai_function_call_ids__"
_ITEM_ORDER = (
    *("reasoning", "code_interpreter_call", "mcp_call", "image_generation_call", "text", "refusal"),
    *("function_call", "computer_call", "mcp_list_tools", "mcp_approval_request"),
)
# The items that hold both a call and its result: the tool's standard name, and the marks for the two indices.
_SERVER_TOOLS = {
    "web_search_call": ("web_search", "wsc", "wsr"),
    "file_search_call": ("file_search", "fsc", "fsr"),
    "code_interpreter_call": ("code_interpreter", "cic", "cir"),
    "mcp_call": ("remote_mcp", "mcp", "mcpr"),
    "mcp_list_tools": ("mcp_list_tools", "mlt", "mltr"),
}
_STATUSES = {"completed": {"status": "success"}, "failed": {"status": "error"}}
_IMAGE_DETAILS = ("status", "background", "output_format", "quality", "revised_prompt", "size")


def translate_content(message: AIMessage) -> list[Block]:
    """Translate an answer, or a chunk of one."""
    if isinstance(message.content, list):
        return [block for item in _items(message) for block in _translate(item, message)]
    calls = streaming_pieces(message) if is_streaming(message) else map(call_block, message.tool_calls)
    return [*content_as_dicts(message.content), *calls, *_refusal(message)]


def translate_content_chunk(message: AIMessageChunk) -> list[Block]:
    return translate_content(message)


def _refusal(message: AIMessage) -> list[Block]:
    return [{"type": "refusal", "refusal": text}] if (text := message.additional_kwargs.get("refusal")) else []


def _items(message: AIMessage) -> list[Block]:
    """Return the items of a response. langchain-openai 0.3 kept all but the text outside the content."""
    items, extras = content_as_dicts(message.content), message.additional_kwargs
    own_id = {"id": message.id} if str(message.id).startswith("msg_") else {}
    is_response = own_id and str(message.response_metadata.get("id")).startswith("resp_")
    if not (is_response or extras.keys() & {"reasoning", "tool_outputs", "refusal", _ITEM_IDS}):
        return items
    pieces = streaming_pieces(message)
    calls: list[Any] = pieces if len(pieces) == 1 else message.tool_calls
    item_ids = extras.get(_ITEM_IDS) or {}
    gathered = [
        *([{"type": "reasoning", **extras["reasoning"]}] if extras.get("reasoning") else []),
        *({**item, **own_id} for item in items if item.get("type") == "text"),
        *_refusal(message),
        *({"type": "function_call", "call_id": call["id"], **filled(id=item_ids.get(call["id"]))} for call in calls),
        *extras.get("tool_outputs", ()),
    ]
    ordered = [item for kind in _ITEM_ORDER for item in gathered if item.get("type") == kind]
    others = [item for item in items if item.get("type") != "text"]
    return ordered + others + [item for item in gathered if item.get("type") not in _ITEM_ORDER]


def _place(item: Block, mark: str) -> Block:
    """Give a block an index that no other kind of block made from the same item has."""
    return {"index": f"lc_{mark}_{item['index']}"} if "index" in item else {}


def _translate(item: Block, message: AIMessage) -> Iterator[Block]:
    match item:
        case {"type": "text"}:
            notes = {"annotations": list(map(_annotation, item["annotations"]))} if "annotations" in item else {}
            yield {"text": "", **item, **notes, **_place(item, "txt")}
        case {"type": "refusal"}:
            known = pick(item, "type", "refusal", "id", "index")
            extras = {**(item.get("extras") or {}), **omit(item, *known, "extras")}
            yield {"refusal": "", **known, **filled(extras=extras)}
        case {"type": "reasoning", "summary": _}:
            yield from reasoning_of_summary(item)
        case {"type": "image_generation_call", "result": data} if data:
            format = item.get("output_format")
            described = filled(mime_type=format and f"image/{format}", extras=pick(item, *_IMAGE_DETAILS))
            yield {"type": "image", "base64": data, **pick(item, "id"), **described, **_place(item, "img")}
        case {"type": "function_call"}:
            if call := _function_call(item, message):
                extras = {**filled(item_id=item.get("id")), **pick(item, "status", "namespace", "async")}
                yield {**call, **filled(extras=extras), **_place(item, "tc")}
        case {"type": kind} if kind in _SERVER_TOOLS:
            yield from _server_tool(item, message)
        case {"type": "tool_search_call", "execution": "server"}:
            call = {
                "type": "server_tool_call",
                "name": "tool_search",
                "id": item["id"],
                "args": item.get("arguments", {}),
            }
            yield {**call, **leftovers(item, "id", "arguments", "index"), **_place(item, "tsc")}
        case {"type": "tool_search_output", "execution": "server"}:
            yield {
                "type": "server_tool_result",
                "tool_call_id": item["id"],
                "output": {"tools": item.get("tools", [])},
                "extras": {"name": "tool_search", **omit(item, "type", "id", "status", "tools", "index")},
                **_STATUSES.get(item.get("status", ""), {}),
                **_place(item, "tso"),
            }
        case {"type": kind} if kind in KNOWN_BLOCK_TYPES:
            yield dict(item)
        case _:
            yield {"type": "non_standard", "value": omit(item, "index"), **_place(item, "ns")}


def _function_call(item: Block, message: AIMessage) -> Block | None:
    if isinstance(message, AIMessageChunk) and len(streaming_pieces(message)) == 1:
        return dict(message.tool_call_chunks[0])
    calls = [*map(call_block, message.tool_calls), *map(dict, message.invalid_tool_calls)]
    return next((call for call in calls if call["id"] and call["id"] == item.get("call_id")), None)


def _server_tool(item: Block, message: AIMessage) -> Iterator[Block]:
    name, call_mark, result_mark = _SERVER_TOOLS[item["type"]]
    call, result = _mcp_parts(item) if "mcp" in name else _built_in_parts(item)
    yield {"type": "server_tool_call", "name": name, "id": item["id"], **call, **_place(item, call_mark)}
    blocks = content_as_dicts(message.content)
    if not any(block.get("type") == "web_search_result" and block.get("id") == item["id"] for block in blocks):
        place = _place({"index": item["index"] + 1}, result_mark) if isinstance(item.get("index"), int) else {}
        yield {"type": "server_tool_result", "tool_call_id": item["id"], **result, **place}


def _built_in_parts(item: Block) -> tuple[Block, Block]:
    rest, status = omit(item, "type", "id", "status", "index"), item.get("status", "")
    result = _STATUSES.get(status) or filled(extras=filled(status=status))
    if item["type"] == "web_search_call":
        action = item["action"] if isinstance(item.get("action"), dict) else {}
        output = filled(sources=action.get("sources"))
        return {"args": omit(action, "sources"), **omit(rest, "action")}, {**filled(output=output), **result}
    if item["type"] == "file_search_call":
        call = {"args": {"queries": item.get("queries", [])}, **omit(rest, "queries", "results")}
        return call, {**filled(output=item.get("results")), **result}
    call = {**filled(args=pick(item, "code")), **leftovers(rest, "code", "outputs", "extras")}
    return call, {**({"output": item["outputs"]} if "outputs" in item else {}), **result}


def _mcp_parts(item: Block) -> tuple[Block, Block]:
    rest = omit(item, "type", "id", "name", "error", "extras", "index")
    call: Block = {"args": {}}
    if item["type"] == "mcp_call":
        output, text = rest.pop("output", None), rest.pop("arguments", None)
        args = json_object(text)
        call = {} if args is None else {"args": args}
        rest.update(filled(tool_name=item.get("name"), arguments=args is None and text))
    else:
        output = rest.pop("tools", None)
    failure = filled(error=item.get("error"))
    result = {"status": "error" if failure else "success", **filled(output=output, extras=failure)}
    return {**call, **filled(extras=rest)}, result


def _annotation(note: Block) -> Block:
    used = ("title", "cited_text", "start_index", "end_index")
    match note:
        case {"type": "url_citation"}:
            fields = pick(note, "url", "title", "start_index", "end_index")
            return {"type": "citation", **fields, **leftovers(note, "url", *used)}
        case {"type": "file_citation"}:
            return {"type": "citation", **filled(title=note.get("filename")), **leftovers(note, "filename", *used)}
    return {"type": "non_standard_annotation", "value": note}
