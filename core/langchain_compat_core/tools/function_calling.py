"""Describing functions, models and tools in the form that OpenAI's API takes."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from copy import deepcopy
from types import UnionType
from typing import Any, Literal, Union, cast, get_args, get_origin
from uuid import uuid4

from pydantic import PydanticInvalidForJsonSchema
from typing_extensions import NotRequired, Required, TypedDict, get_type_hints, is_typeddict

from langchain_compat_core._support.old_api.defaults import default_text
from langchain_compat_core._support.old_api.older_tools import (
    older_function_of_callable,
    older_function_of_class,
    older_function_of_model,
    older_function_of_tool,
    without_titles,
)
from langchain_compat_core.messages.ai import AIMessage
from langchain_compat_core.messages.base import BaseMessage
from langchain_compat_core.messages.human import HumanMessage
from langchain_compat_core.messages.tool import ToolMessage
from langchain_compat_core.tools.base import BaseTool
from langchain_compat_core.tools.schema import create_schema_from_function
from langchain_compat_core.tools.simple import Tool
from langchain_compat_core.utils._docstrings import _parse_google_docstring
from langchain_compat_core.utils.json_schema import dereference_refs
from langchain_compat_core.utils.pydantic import is_basemodel_subclass, model_json_schema, model_of_fields

PYTHON_TO_JSON_TYPES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}

# Tools that OpenAI runs itself, and so are sent as they are. Dated previews of web search count too.
_READY_TOOL_TYPES = frozenset(
    {"function", "file_search", "computer", "computer_use_preview", "code_interpreter", "mcp", "image_generation"}
    | {"web_search", "tool_search", "apply_patch", "namespace"}
)


class FunctionDescription(TypedDict):
    """A function as a model sees it."""

    name: str
    description: str
    parameters: dict[str, Any]


class ToolDescription(TypedDict):
    """A function, in the wrapper that the `tools` parameter takes."""

    type: Literal["function"]
    function: FunctionDescription


_rm_titles = without_titles


def _convert_json_schema_to_openai_function(
    schema: dict[str, Any], *, name: str | None = None, description: str | None = None, rm_titles: bool = True
) -> FunctionDescription:
    lifted = ("title", "description", "definitions", "$defs")
    whole = dereference_refs(schema)
    parameters = {key: value for key, value in whole.items() if key not in lifted}
    return {
        "name": name or whole.get("title", ""),
        "description": description or whole.get("description", ""),
        "parameters": _rm_titles(parameters) if rm_titles else parameters,
    }


@older_function_of_model
def convert_pydantic_to_openai_function(
    model: type, *, name: str | None = None, description: str | None = None, rm_titles: bool = True
) -> FunctionDescription:
    """Describe a pydantic 1 or 2 model as a function that takes its fields."""
    try:
        schema = model_json_schema(model)
    except PydanticInvalidForJsonSchema as error:
        raise PydanticInvalidForJsonSchema(
            f"Failed to generate JSON schema for '{model.__name__}': {error.message}\n\n"
            "Tool argument schemas must be JSON-serializable: use plain types or pydantic models, "
            "or mark the argument with InjectedToolArg."
        ) from error
    return _convert_json_schema_to_openai_function(schema, name=name, description=description, rm_titles=rm_titles)


def convert_pydantic_to_openai_tool(
    model: type, *, name: str | None = None, description: str | None = None
) -> ToolDescription:
    return {
        "type": "function",
        "function": convert_pydantic_to_openai_function(model, name=name, description=description),
    }


@older_function_of_callable
def convert_python_function_to_openai_function(function: Callable[..., Any]) -> FunctionDescription:
    """Describe a function from its signature and its Google-style docstring."""
    model = create_schema_from_function(function.__name__, function, parse_docstring=True, include_injected=False)
    return convert_pydantic_to_openai_function(model, name=function.__name__, description=model.__doc__)


@older_function_of_tool
def format_tool_to_openai_function(tool: BaseTool) -> FunctionDescription:
    """Describe a tool. One that takes a bare text gets the single argument `__arg1`."""
    if (tool.args_schema or not isinstance(tool, Tool)) and (schema := tool._call_json_schema()):
        return _convert_json_schema_to_openai_function(schema, name=tool.name, description=tool.description)
    properties = {"__arg1": {"title": "__arg1", "type": "string"}}
    parameters = {"properties": properties, "required": ["__arg1"], "type": "object"}
    return {"name": tool.name, "description": tool.description, "parameters": parameters}


def format_tool_to_openai_tool(tool: BaseTool) -> ToolDescription:
    return {"type": "function", "function": format_tool_to_openai_function(tool)}


def _with_models_for_typed_dicts(annotation: Any, inside: tuple[Any, ...] = ()) -> Any:
    """Replace each `TypedDict` by a model. In these, `Annotated[type, default, description]` describes a key."""
    if not is_typeddict(annotation):
        origin, arguments = get_origin(annotation), get_args(annotation)
        converted = tuple(_with_models_for_typed_dicts(argument, inside) for argument in arguments)
        return annotation if converted == arguments else (Union if origin is UnionType else origin)[converted]
    if annotation in inside:
        return dict
    from pydantic.v1 import Field  # Its schemas have no `anyOf` for an optional key, and are the ones models get.

    try:
        hints: dict[str, Any] = get_type_hints(annotation, include_extras=True)
    except NameError:
        hints = annotation.__annotations__
    summary, described = _parse_google_docstring(inspect.getdoc(annotation), list(hints))
    fields = {}
    for key, hint in hints.items():
        wrapper: Any = get_origin(hint)
        default = None if wrapper is NotRequired else ...
        if wrapper in (Required, NotRequired):
            (hint,) = get_args(hint)
        hint, *notes = get_args(hint) if hasattr(hint, "__metadata__") else (hint,)
        description = notes[1] if len(notes) > 1 else None
        if description and not isinstance(description, str):
            raise ValueError(
                f"Invalid annotation for field {key}. Third argument to Annotated must be a string description, "
                f"received value of type {type(description)}."
            )
        field = Field(notes[0] if notes else default, description=described.get(key) or description)
        fields[key] = (_with_models_for_typed_dicts(hint, (*inside, annotation)), field)
    return model_of_fields(annotation.__name__, fields, summary, v1=True)


def _function_of_dict(given: Mapping[str, Any]) -> dict[str, Any]:
    """Read Anthropic's, Bedrock's or OpenAI's description of a function, or a JSON schema."""

    def named(spec: Mapping[str, Any], parameters: Any) -> dict[str, Any]:
        description = {"description": spec["description"]} if "description" in spec else {}
        return {"name": spec["name"], "parameters": parameters, **description}

    match given:
        case {"name": _, "input_schema": parameters}:
            return named(given, parameters)
        case {"toolSpec": spec}:
            return named(spec, spec["inputSchema"]["json"])
        case {"name": _}:
            return {
                key: value for key, value in given.items() if key in ("name", "description", "parameters", "strict")
            }
        case {"title": name, **schema}:
            description = {"description": schema.pop("description")} if "description" in schema else {}
            return {"name": name, **description, **({"parameters": schema} if "properties" in schema else {})}
        case {"type": _} | {"properties": _}:
            raise ValueError(
                f"Unsupported function\n\n{given}\n\nTo use a JSON schema as a function, "
                "it must have a top-level 'title' key to be used as the function name."
            )
    raise _unsupported(given)


def _unsupported(function: object) -> ValueError:
    return ValueError(
        f"Unsupported function\n\n{function}\n\nFunctions must be passed in as Dict, pydantic.BaseModel, or Callable. "
        "If they're a dict they must either be in OpenAI function format or valid JSON schema with top-level "
        "'title' key."
    )


def _close_objects(schema: Any) -> None:
    """Make every property required and forbid others, as OpenAI's strict mode demands."""
    if not isinstance(schema, dict):
        return
    if schema.get("properties"):
        schema["required"] = list(schema["properties"])
    if schema.keys() & {"required", "properties", "additionalProperties"}:
        schema["additionalProperties"] = False
    named = [inner for key in ("properties", "$defs", "definitions") for inner in (schema.get(key) or {}).values()]
    for inner in (*named, *schema.get("anyOf", ()), *schema.get("allOf", ()), schema.get("items")):
        _close_objects(inner)


@older_function_of_class
def convert_to_openai_function(
    function: Mapping[str, Any] | type | Callable[..., Any] | BaseTool, *, strict: bool | None = None
) -> dict[str, Any]:
    """Describe a dict, a pydantic model, a `TypedDict`, a tool or a function as an OpenAI function."""
    described: Any
    if isinstance(function, Mapping):
        described = _function_of_dict(function)
    elif is_basemodel_subclass(function) or is_typeddict(function):
        described = convert_pydantic_to_openai_function(_with_models_for_typed_dicts(function))
    elif isinstance(function, BaseTool):
        described = format_tool_to_openai_function(function)
    elif callable(function):
        described = convert_python_function_to_openai_function(function)
    else:
        raise _unsupported(function)
    if strict is not None and described.setdefault("strict", strict) != strict:
        raise ValueError(
            f"Tool/function already has a 'strict' key with value {described['strict']} which is different from "
            f"the explicit `strict` arg received {strict=}."
        )
    if strict:
        described = deepcopy(described)
        _close_objects(described.get("parameters"))
    return cast("dict[str, Any]", described)


def convert_to_openai_tool(
    tool: Mapping[str, Any] | type | Callable[..., Any] | BaseTool, *, strict: bool | None = None
) -> dict[str, Any]:
    """Describe anything that `convert_to_openai_function` takes as an OpenAI tool."""
    kind = tool.get("type") if isinstance(tool, dict) else None
    if isinstance(kind, str) and (kind in _READY_TOOL_TYPES or kind.startswith("web_search_preview")):
        return cast("dict[str, Any]", tool)
    if isinstance(tool, Tool) and tool.metadata and tool.metadata.get("type") == "custom_tool":
        grammar = {"format": tool.metadata["format"]} if "format" in tool.metadata else {}
        return {"type": "custom", "name": tool.name, "description": tool.description, **grammar}
    return {"type": "function", "function": convert_to_openai_function(tool, strict=strict)}


def convert_to_json_schema(
    schema: dict[str, Any] | type | Callable[..., Any] | BaseTool, *, strict: bool | None = None
) -> dict[str, Any]:
    """Describe anything that `convert_to_openai_function` takes as a JSON schema."""
    function = convert_to_openai_tool(schema, strict=strict).get("function", {})
    if "name" not in function:
        raise ValueError("Input must be a valid OpenAI-format tool.")
    description = {"description": function["description"]} if "description" in function else {}
    return {"title": function["name"], **description, **function.get("parameters", {})}


def tool_example_to_messages(
    input: str, tool_calls: list[Any], tool_outputs: list[str] | None = None, *, ai_response: str | None = None
) -> list[BaseMessage]:
    """Write a worked example for a prompt: a question, calls made of pydantic objects, and their results."""

    if tool_outputs is None:
        tool_outputs = [default_text("langchain_core.utils.function_calling:tool_example_to_messages#9")] * len(
            tool_calls
        )
    if len(tool_outputs) != len(tool_calls):
        raise ValueError(
            f"The number of tool_outputs ({len(tool_outputs)}) must match the number of tool_calls ({len(tool_calls)})."
        )
    calls = [
        {"id": str(uuid4()), "type": "function", "function": {"name": type(call).__name__, "arguments": text}}
        for call in tool_calls
        for text in [call.model_dump_json() if hasattr(call, "model_dump_json") else call.json()]
    ]
    return [
        HumanMessage(input),
        AIMessage("", additional_kwargs={"tool_calls": calls}),
        *(ToolMessage(output, tool_call_id=call["id"]) for output, call in zip(tool_outputs, calls, strict=True)),
        *([AIMessage(ai_response)] if ai_response else []),
    ]
