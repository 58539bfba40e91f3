"""What older releases of `langchain_openai` sent. The same code goes onto our classes and onto the real ones."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, TypeVar

from langchain_compat import _seam
from langchain_compat._openai.calls import reply_as_dict
from langchain_compat._seam import used_before, written_before, written_since

_Today = Callable[..., Any]
_Class = TypeVar("_Class", bound=type)

_ADDED_TO_METADATA = {
    "id": "reply_with_id",
    "model_provider": "reply_with_provider",
    "service_tier": "reply_with_service_tier",
}


def follow_release_in_chat(cls: _Class) -> _Class:
    """Make a `ChatOpenAI` or an `AzureChatOpenAI` ask as the project's release did."""
    for name, decorate in (
        ("__init__", _with_chat_defaults),
        ("_convert_chunk_to_generation_chunk", _older_chunk),
        ("_create_chat_result", _older_result),
        ("_get_request_payload", _older_payload),
        ("bind_tools", _naming_the_tool),
        ("get_num_tokens_from_messages", _counting_as_first_snapshot),
        ("with_structured_output", _by_function_calling),
    ):
        setattr(cls, name, decorate(getattr(cls, name)))
    return cls


def follow_release_in_completions(cls: _Class) -> _Class:
    cls.__init__ = _with_empty_bias(cls.__init__)  # type: ignore[misc]
    return cls


def _fill(model: Any, given: dict[str, Any], defaults: dict[str, Any]) -> None:
    """Set the fields that neither the caller nor a subclass has. They still count as unset, and so are not saved."""
    fields = type(model).model_fields
    vars(model).update({k: v for k, v in defaults.items() if k not in given and fields[k].default is None})


@used_before("usage_in_streams")
def _with_chat_defaults(today: _Today, model: Any, /, *args: Any, **given: Any) -> None:
    today(model, *args, **given)
    _fill(model, {**model.model_kwargs, **given}, dict(_chat_defaults(model)))
    if "max_completion_tokens" in given and written_before(
        _limit_change(model)
    ):  # It was no field, and went as it was.
        limit = {"max_completion_tokens": model.max_tokens}
        vars(model).update(max_tokens=None, model_kwargs=model.model_kwargs | limit)


def _chat_defaults(model: Any) -> Iterator[tuple[str, Any]]:
    yield "stream_usage", False
    if written_before("no_default_temperature"):
        yield from (("temperature", model.temperature or 0.7), ("n", 1))  # The first reasoning models got 1.
    if written_since("logprobs_false_sent") and written_before("logprobs_unset"):
        yield "logprobs", False
    if written_before("structured_in_one_call"):
        yield "disabled_params", {"parallel_tool_calls": None}


def _limit_change(model: Any) -> str:
    return "azure_max_completion_tokens" if hasattr(model, "azure_endpoint") else "max_completion_tokens"


@used_before("usage_in_streams")
def _older_payload(today: _Today, model: Any, input_: Any, /, **options: Any) -> Any:
    payload = today(model, input_, **options)
    named_so = "max_completion_tokens" in {**model.model_kwargs, **options}
    if "max_completion_tokens" in payload and not named_so and written_before(_limit_change(model)):
        payload["max_tokens"] = payload.pop("max_completion_tokens")
    for wire, message in zip(payload.get("messages", ()), model._convert_input(input_).to_messages(), strict=False):
        if wire.get("tool_calls") and written_before("unicode_in_tool_calls"):
            wire["tool_calls"] = [_escaped(call) for call in wire["tool_calls"]]
        if "name" in message.additional_kwargs and written_before("unnamed_tool_results"):
            wire["name"] = message.additional_kwargs["name"]
    return payload


@used_before("reply_with_provider")
def _older_result(today: _Today, model: Any, /, response: Any, *args: Any, **options: Any) -> Any:
    """Programs pipe a whole reply into the next prompt, which then shows these fields."""
    result = today(model, response, *args, **options)
    output = result.llm_output or {}
    output.setdefault("service_tier", None)  # Later, only a tier that the server names is shown.
    for key, change in _ADDED_TO_METADATA.items():
        if written_before(change):
            output.pop(key, None)
    for key in ("completion_tokens_details", "prompt_tokens_details"):
        if (usage := output.get("token_usage")) and usage.get(key) is None and written_before(key):
            usage.pop(key, None)
    for generation, choice in zip(result.generations, reply_as_dict(response)["choices"], strict=False):
        _keep_calls_as_sent(generation.message, choice.get("message"))
        (generation.generation_info or {}).pop("normalized_finish_reason", None)
        _make_older(generation.message)
    return result


@used_before("reply_with_provider")
def _older_chunk(today: _Today, model: Any, /, chunk: Any, *args: Any, **options: Any) -> Any:
    generation = today(model, chunk, *args, **options)
    if generation is not None and chunk.get("choices"):
        _keep_calls_as_sent(generation.message, chunk["choices"][0].get("delta"))
    return generation


def _keep_calls_as_sent(reply: Any, wire: dict[str, Any] | None) -> None:
    """Programs read them there, and 1.x has only the parsed ones."""
    if wire and wire.get("tool_calls"):
        reply.additional_kwargs = {"tool_calls": wire["tool_calls"], **reply.additional_kwargs}


def _make_older(reply: Any) -> None:
    if written_before("reply_with_refusal") and reply.additional_kwargs.get("refusal") is None:
        reply.additional_kwargs.pop("refusal", None)
    if written_before("usage_with_details") and (usage := getattr(reply, "usage_metadata", None)):
        counts = {name: count for name, count in usage.items() if not name.endswith("_details")}
        reply.usage_metadata = None if written_before("reply_with_usage") else counts


def _escaped(call: dict[str, Any]) -> dict[str, Any]:
    with suppress(KeyError, ValueError):  # An invalid call goes back as the model wrote it.
        if not (arguments := call["function"]["arguments"]).isascii():
            return call | {"function": call["function"] | {"arguments": json.dumps(json.loads(arguments))}}
    return call


@used_before("true_requires_any_tool")
def _naming_the_tool(today: _Today, model: Any, /, tools: Any, **options: Any) -> Any:
    if options.get("tool_choice") is True and len(tools) == 1:
        options["tool_choice"] = _seam.convert_to_openai_tool(tools[0])["function"]["name"]
    return today(model, tools, **options)


@used_before("structured_by_json_schema")
def _by_function_calling(today: _Today, model: Any, /, schema: Any = None, **options: Any) -> Any:
    if _seam.is_taken_for_a_function(schema):
        schema = _seam.convert_to_openai_function(schema)
    return today(model, schema, **{"method": "function_calling", **options})


@used_before("no_empty_logit_bias")
def _with_empty_bias(today: _Today, model: Any, /, *args: Any, **given: Any) -> None:
    today(model, *args, **given)
    _fill(model, given, {"logit_bias": {}})


@used_before("turbo_counted_as_itself")
def _counting_as_first_snapshot(today: _Today, model: Any, /, *args: Any, **options: Any) -> Any:
    if model.model_name == "gpt-3.5-turbo" and not model.tiktoken_model_name:
        model = model.model_copy(update={"tiktoken_model_name": "gpt-3.5-turbo-0301"})
    return today(model, *args, **options)
