"""The keys of a chat model's `profile`, which says what the model can do. Any key may be absent."""

from __future__ import annotations

from typing import Literal, TypeAlias

from typing_extensions import TypedDict


class ImplicitCachePolicy(TypedDict, total=False):
    """How a provider caches prompts unasked."""

    ttl: list[str]
    min_tokens: int


class ExplicitCachePolicy(ImplicitCachePolicy, total=False):
    """How a provider caches the parts of a prompt that a request marks."""

    max_breakpoints: int
    targets: list[str]


class CachePolicy(TypedDict, total=False):
    implicit: bool | ImplicitCachePolicy
    explicit: bool | ExplicitCachePolicy


class ModelProfile(TypedDict, total=False):
    name: str
    status: str
    release_date: str
    last_updated: str
    max_input_tokens: int
    max_output_tokens: int
    reasoning_effort_levels: list[str]
    reasoning_effort_default: str
    cache: Literal[False] | CachePolicy
    text_inputs: bool
    image_inputs: bool
    image_url_inputs: bool
    pdf_inputs: bool
    audio_inputs: bool
    video_inputs: bool
    image_tool_message: bool
    pdf_tool_message: bool
    text_outputs: bool
    image_outputs: bool
    audio_outputs: bool
    video_outputs: bool
    reasoning_output: bool
    structured_output: bool
    tool_calling: bool
    tool_choice: bool
    tool_call_streaming: bool
    mid_conversation_system_messages: bool
    mid_conversation_tools: bool
    attachment: bool
    temperature: bool
    open_weights: bool


ModelProfileRegistry: TypeAlias = dict[str, ModelProfile]
