"""How releases before 0.3 described tools and functions to a model. These are decorators: see `used_before`."""

from __future__ import annotations

import ast
import importlib
import inspect
import re
import sys
import textwrap
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel

from langchain_compat_core._support.old_api.changes import strictly_before, used_before, written_before
from langchain_compat_core._support.pydantic1.model import HabitsMeta
from langchain_compat_core._support.pydantic1.projects import is_project_code
from langchain_compat_core._support.pydantic1.schemas import json_schema_of_model

_Today = Callable[..., Any]
_Schema = dict[str, Any]
_STOCK_PACKAGES = ("langchain_core.", "langchain_compat_core.", "langchain_community.", "langchain_experimental.")
_JSON_TYPES = {"str": "string", "int": "integer", "float": "number", "bool": "boolean"}


@used_before("pydantic_2_schemas")
def older_from_function(today: _Today, /, *args: Any, **kwargs: Any) -> Any:
    tool = today(*args, **kwargs)
    if tool.args_schema is not None and not any(tool.args_schema is given for given in (*args, *kwargs.values())):
        tool.args_schema.__made_for_the_user__ = True
    if written_before("tool_description_without_signature"):
        function, text = tool.func or tool.coroutine, tool.description
        if written_before("tool_docstring_dedented") and text == textwrap.dedent(function.__doc__ or "").strip():
            text = _docstring_as_written(function).strip()
        start = f"{tool.name}{inspect.signature(function)} - "
        tool.description = start + text.removeprefix(start)  # `migrate` writes the whole description out.
    return tool


def _docstring_as_written(function: Any) -> str:
    """Since 3.13 Python takes the indentation out of a docstring, so look in the source."""
    compiled: str = function.__doc__ or ""
    if sys.version_info >= (3, 13):
        with suppress(OSError, TypeError, SyntaxError):
            source = inspect.getsource(function)
            tree = ast.parse(f"if 1:\n{source}" if source[0].isspace() else source)
            node = next(
                (one for one in ast.walk(tree) if isinstance(one, ast.FunctionDef | ast.AsyncFunctionDef)), None
            )
            if node and (written := ast.get_docstring(node, clean=False)) and written.split() == compiled.split():
                return written
    return compiled


@used_before("retriever_tool_gives_text")
def older_retriever_tool(today: _Today, /, retriever: Any, *args: Any, **options: Any) -> Any:
    tool = today(retriever, *args, **options)
    tools = importlib.import_module(type(tool).__module__.rpartition(".")[0])  # Those of either core.
    return tools.Tool(
        name=tool.name,
        description=tool.description,
        func=retriever.get_relevant_documents,
        coroutine=retriever.aget_relevant_documents,
        args_schema=None if written_before("retriever_tool_schema") else tool.args_schema,
    )


@used_before("signature_in_tool_listing")
def older_listing(today: _Today, tools: list[Any]) -> str:
    return "\n".join(f"{tool.name}: {tool.description}" for tool in tools)


@used_before("signature_in_tool_listing")
def older_listing_with_arguments(today: _Today, tools: list[Any]) -> str:
    return "\n".join(f"{tool.name}: {tool.description}, args: {tool.args}" for tool in tools)


@used_before("pydantic_2_schemas")
def older_arguments(today: _Today, tool: Any) -> Any:
    return today(tool) if isinstance(tool.args_schema, dict) else _schema_of_tool(tool).get("properties", {})


def _schema_of_tool(tool: Any) -> _Schema:
    visible = schema_as_released(tool.tool_call_schema)
    if (model := tool.args_schema) is not None and "__made_for_the_user__" not in vars(model):
        is_stock = model.__module__.startswith(_STOCK_PACKAGES)
        whole = schema_as_released(model) if is_stock else deepcopy(json_schema_of_model(model))
        # `tool_call_schema` leaves out injected arguments, but it also loses the model's own settings.
        return whole if len(whole.get("properties", ())) == len(visible.get("properties", ())) else visible
    visible.pop("description", None)
    title = tool.name + ("SchemaSchema" if written_before("tool_schema_named_once") else "Schema")
    return visible | {"title": title}


def schema_as_released(model: Any) -> _Schema:
    """Return the schema of a model that LangChain made or defined, which it did with pydantic 1 until 0.3."""
    if hasattr(model, "model_json_schema") and written_before("pydantic_2_schemas"):
        from langchain_compat_core._support.pydantic1.mirror import mirror_of

        model = mirror_of(model)
    return deepcopy(json_schema_of_model(model))


@used_before("pydantic_2_schemas")
def older_function_of_tool(today: _Today, tool: Any) -> Any:
    kinds = {kind.__name__ for kind in type(tool).__mro__}  # The classes of either core.
    if isinstance(tool.args_schema, dict):
        return today(tool)
    if tool.args_schema is None and ("Tool" in kinds or written_before("schema_for_tool_classes")):
        properties = {"__arg1": {"title": "__arg1", "type": "string"}}
        parameters = {"properties": properties, "required": ["__arg1"], "type": "object"}
    elif "StructuredTool" in kinds and written_before("tool_sent_as_model"):
        properties = _schema_of_tool(tool)["properties"]
        parameters = {"type": "object", "properties": properties, "required": sorted(properties)}
    else:
        parameters = _parameters(_schema_of_tool(tool))
    return {"name": tool.name, "description": tool.description, "parameters": parameters}


@used_before("pydantic_2_schemas")
def older_function_of_model(today: _Today, model: Any, **options: Any) -> Any:
    is_ours = "__made_for_the_user__" in vars(model)
    schema = schema_as_released(model) if is_ours else deepcopy(json_schema_of_model(model))
    return today(model, **options) | {"parameters": _parameters(schema, options.get("rm_titles", True))}


@used_before("functions_by_pydantic")
def older_function_of_callable(today: _Today, function: Any) -> Any:
    return _described_by_signature(function)


def is_taken_for_a_function(schema: object) -> bool:
    """Say whether this is a model of pydantic 2 that the release knew only as something callable."""
    return _is_unknown_model(schema) and not written_before("chains_convert_by_core")


def _is_unknown_model(schema: object) -> bool:
    return (
        isinstance(schema, type)
        and issubclass(schema, BaseModel)
        and not isinstance(schema, HabitsMeta)  # LangChain's classes, and the models of a project on pydantic 1.
        and strictly_before("functions_of_pydantic_2")
        and written_before("structured_by_pydantic_2")  # It came in the same week, and is known more exactly.
        and is_project_code(getattr(sys.modules.get(schema.__module__), "__dict__", {}))
    )


@used_before("functions_of_pydantic_2")
def older_function_of_class(today: _Today, function: Any, **options: Any) -> Any:
    if is_taken_for_a_function(function):
        return today(_described_by_signature(function), **options)
    if not _is_unknown_model(function):
        return today(function, **options)
    from langchain_compat_core._support.pydantic1.mirror import mirror_of

    # Before 0.1, a program that gave a plain model was written beside pydantic 1, which required no `Optional`.
    mirror = mirror_of(function)
    described, optional = today(mirror, **options), {one.alias for one in mirror.__fields__.values() if one.allow_none}
    if required := [name for name in described["parameters"].pop("required", ()) if name not in optional]:
        described["parameters"]["required"] = required
    return described


def _described_by_signature(function: Any) -> _Schema:
    spec, docstring = inspect.getfullargspec(function), inspect.getdoc(function) or ""
    notes = _notes_on_arguments(docstring)
    properties = {
        name: known
        for name, kind in spec.annotations.items()
        if name != "return" and not (isinstance(function, type) and hasattr(kind, "model_fields"))
        if (known := _simple_schema(kind) | ({"description": notes[name]} if name in notes else {}))
    }
    required = [name for name in spec.args[: len(spec.args) - len(spec.defaults or ())] if name != "self"]
    required += [name for name in spec.kwonlyargs if name not in (spec.kwonlydefaults or ())]
    text = re.split(r"(?:^|\n\n)(?:Args|Returns|Example):", docstring)[0].replace("\n\n", " ")
    parameters = {"type": "object", "properties": properties, "required": required}
    return {"name": function.__name__, "description": text, "parameters": parameters}


def _notes_on_arguments(docstring: str) -> dict[str, str]:
    """Any line with a colon began a note, and `city (str)` was not taken for `city`."""
    section = next((part for part in docstring.split("\n\n") if part.startswith("Args:")), "")
    notes = re.findall(r"\n([^:\n]*):(.*(?:\n[^:\n]*$)*)", section, re.MULTILINE)
    return {name.strip(): " ".join(map(str.strip, text.split("\n"))) for name, text in notes}


def _simple_schema(annotation: Any) -> _Schema:
    if hasattr(annotation, "schema"):
        return json_schema_of_model(annotation)
    if get_origin(annotation) is Literal and not written_before("int_as_integer"):
        return {"enum": list(get_args(annotation)), **_simple_schema(type(get_args(annotation)[0]))}
    kind = _JSON_TYPES.get(getattr(annotation, "__name__", ""))
    return {"type": "number" if kind == "integer" and written_before("int_as_integer") else kind} if kind else {}


def _parameters(schema: _Schema, drop_titles: bool = True) -> _Schema:
    if written_before("tool_sent_as_model"):
        return schema
    whole: _Schema = _in_place(schema, schema.get("definitions") or schema.get("$defs") or {})
    whole.pop("definitions", None)
    if written_before("schemas_without_titles"):
        return whole
    whole = {key: value for key, value in whole.items() if key not in ("title", "description")}
    return without_titles(whole) if drop_titles else whole


def _in_place(part: Any, definitions: _Schema, inside: tuple[str, ...] = ()) -> Any:
    """Put each definition in the place of its `$ref`, and of whatever stands beside that."""
    if isinstance(part, list):
        return [_in_place(item, definitions, inside) for item in part]
    if not isinstance(part, dict):
        return part
    if isinstance(part.get("$ref"), str):
        name = part["$ref"].rpartition("/")[2]
        return {} if name in inside else _in_place(definitions[name], definitions, (*inside, name))
    return {key: _in_place(value, definitions, inside) for key, value in part.items()}


def without_titles(kv: _Schema, prev_key: str = "") -> _Schema:
    """Drop the titles, which only cost tokens. A property that is called `title` stays."""
    is_schema = prev_key != "properties"
    return {
        key: without_titles(value, key if is_schema else "")
        if isinstance(value, dict) and not (is_schema and key in ("default", "const"))
        else value
        for key, value in kv.items()
        if key != "title" or not is_schema
    }


@used_before("docstring_for_plain_tools")
def older_decorator(today: _Today, /, *args: Any, **options: Any) -> Any:
    if options.get("infer_schema", True) or options.get("args_schema") or options.get("description"):
        return today(*args, **options)
    if not args or not callable(args[-1]):
        return lambda function: older_decorator(today)(*args, function, **options)
    name = args[0] if isinstance(args[0], str) else args[-1].__name__
    return today(*args, **options | {"description": f"{name} tool"})
