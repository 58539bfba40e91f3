"""The multimodal blocks of 0.3, which have a `source_type`."""

from __future__ import annotations

from langchain_compat_core.messages.block_translators.parts import Block, filled, not_none, omit, pick


def from_v0_input(block: Block) -> list[Block]:
    if (kind := block.get("type")) not in ("image", "audio", "file"):
        return []
    match block:
        case {"source_type": "id", "id": file_id}:
            return [{"type": kind, "file_id": file_id, **_extras(block)}]
        case {"source_type": "url", "url": url}:
            used, source = "url", {"url": url}
        case {"source_type": "base64", "data": data}:
            used, source = "data", {"base64": data}
        case {"source_type": "text", "type": "file"} if "text" in block or "url" in block:
            used = "text" if "text" in block else "url"
            source = {"type": "text-plain", "text": block[used], "mime_type": "text/plain"}
        case _:
            return []
    described = {**pick(block, "id"), **filled(mime_type=block.get("mime_type"))}
    return [{"type": kind, **source, **described, **_extras(block, used, "mime_type")}]


def _extras(block: Block, *used: str) -> Block:
    return filled(extras=not_none(omit(block, "type", "source_type", "id", *used)))
