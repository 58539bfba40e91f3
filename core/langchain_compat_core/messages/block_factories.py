"""Making standard content blocks. Each gets an id, and unknown keywords go to its `extras`."""

from __future__ import annotations

from typing import Any, cast

from langchain_compat_core.messages import content
from langchain_compat_core.utils.utils import ensure_id


def _made(type: str, id: str | None, extras: dict[str, Any], /, **fields: Any) -> dict[str, Any]:
    fields["extras"] = {key: value for key, value in extras.items() if value is not None} or None
    return {"type": type, "id": ensure_id(id), **{key: value for key, value in fields.items() if value is not None}}


def _data(type: str, id: str | None, extras: dict[str, Any], /, **fields: Any) -> dict[str, Any]:
    if not (fields["url"] or fields["base64"] or fields["file_id"]):
        raise ValueError("Must provide one of: url, base64, or file_id")
    if fields["base64"] and not fields["mime_type"] and type != "image":
        raise ValueError("mime_type is required when using base64 data")
    return _made(type, id, extras, **fields)


def create_text_block(
    text: str,
    *,
    id: str | None = None,
    annotations: list[content.Annotation] | None = None,
    index: int | str | None = None,
    **kwargs: Any,
) -> content.TextContentBlock:
    block = _made("text", id, kwargs, text=text, annotations=annotations, index=index)
    return cast("content.TextContentBlock", block)


def create_image_block(
    *,
    url: str | None = None,
    base64: str | None = None,
    file_id: str | None = None,
    mime_type: str | None = None,
    id: str | None = None,
    index: int | str | None = None,
    **kwargs: Any,
) -> content.ImageContentBlock:
    block = _data("image", id, kwargs, url=url, base64=base64, file_id=file_id, mime_type=mime_type, index=index)
    return cast("content.ImageContentBlock", block)


def create_video_block(
    *,
    url: str | None = None,
    base64: str | None = None,
    file_id: str | None = None,
    mime_type: str | None = None,
    id: str | None = None,
    index: int | str | None = None,
    **kwargs: Any,
) -> content.VideoContentBlock:
    block = _data("video", id, kwargs, url=url, base64=base64, file_id=file_id, mime_type=mime_type, index=index)
    return cast("content.VideoContentBlock", block)


def create_audio_block(
    *,
    url: str | None = None,
    base64: str | None = None,
    file_id: str | None = None,
    mime_type: str | None = None,
    id: str | None = None,
    index: int | str | None = None,
    **kwargs: Any,
) -> content.AudioContentBlock:
    block = _data("audio", id, kwargs, url=url, base64=base64, file_id=file_id, mime_type=mime_type, index=index)
    return cast("content.AudioContentBlock", block)


def create_file_block(
    *,
    url: str | None = None,
    base64: str | None = None,
    file_id: str | None = None,
    mime_type: str | None = None,
    id: str | None = None,
    index: int | str | None = None,
    **kwargs: Any,
) -> content.FileContentBlock:
    block = _data("file", id, kwargs, url=url, base64=base64, file_id=file_id, mime_type=mime_type, index=index)
    return cast("content.FileContentBlock", block)


def create_plaintext_block(
    text: str | None = None,
    url: str | None = None,
    base64: str | None = None,
    file_id: str | None = None,
    title: str | None = None,
    context: str | None = None,
    id: str | None = None,
    index: int | str | None = None,
    **kwargs: Any,
) -> content.PlainTextContentBlock:
    block = _made(
        "text-plain",
        id,
        kwargs,
        mime_type="text/plain",
        text=text,
        url=url,
        base64=base64,
        file_id=file_id,
        title=title,
        context=context,
        index=index,
    )
    return cast("content.PlainTextContentBlock", block)


def create_tool_call(
    name: str, args: dict[str, Any], *, id: str | None = None, index: int | str | None = None, **kwargs: Any
) -> content.ToolCall:
    block = _made("tool_call", id, kwargs, name=name, args=args, index=index)
    return cast("content.ToolCall", block)


def create_reasoning_block(
    reasoning: str | None = None, id: str | None = None, index: int | str | None = None, **kwargs: Any
) -> content.ReasoningContentBlock:
    block = _made("reasoning", id, kwargs, reasoning=reasoning or "", index=index)
    return cast("content.ReasoningContentBlock", block)


def create_citation(
    *,
    url: str | None = None,
    title: str | None = None,
    start_index: int | None = None,
    end_index: int | None = None,
    cited_text: str | None = None,
    id: str | None = None,
    **kwargs: Any,
) -> content.Citation:
    block = _made(
        "citation",
        id,
        kwargs,
        url=url,
        title=title,
        start_index=start_index,
        end_index=end_index,
        cited_text=cited_text,
    )
    return cast("content.Citation", block)


def create_non_standard_block(
    value: dict[str, Any], *, id: str | None = None, index: int | str | None = None
) -> content.NonStandardContentBlock:
    block = _made("non_standard", id, {}, value=value, index=index)
    return cast("content.NonStandardContentBlock", block)
