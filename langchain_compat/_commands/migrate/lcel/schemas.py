"""The user's pydantic models, and code that describes them to a language model as the project's release did."""

from __future__ import annotations

import ast
import re
from typing import Any, NamedTuple

from langchain_compat._commands.migrate.lcel.construction import Construction
from langchain_compat._commands.migrate.lcel.editing import StaysError
from langchain_compat._commands.migrate.lcel.flow import Flow
from langchain_compat._commands.migrate.lcel.tools import is_plain_model
from langchain_compat._commands.migrate.usage import last_word
from langchain_compat._seam import had_pydantic_1, written_before

_AS_FUNCTION = """
    def model_as_function(model):
        schema = SCHEMA
        return {"name": schema["title"], "description": schema["description"], "parameters": schema}
"""
_BUILT_IN = re.compile(r"(?i)str|int|float|bool|list|sequence|dict|optional|union|literal|any|typing|date|datetime")


class Schema(NamedTuple):
    name: str
    home: str
    """The module of its `BaseModel`."""
    is_flat: bool
    """Whether it is seen to hold no other model or enumeration, which its JSON schema would only refer to."""
    has_title: bool
    """Whether a field of it, or of a model that it may hold, is called `title`."""

    @property
    def is_version_1(self) -> bool:
        return self.home.endswith("v1")

    @property
    def to_json(self) -> str:
        return "schema()" if self.is_version_1 else "model_json_schema()"

    @property
    def parser(self) -> str:
        return f"{self.name}.{'parse_obj' if self.is_version_1 else 'model_validate'}"


def is_a_dict(flow: Flow, node: ast.expr) -> bool:
    makers = ("dict", "load", "loads", "safe_load")
    return all(isinstance(it, ast.Dict) or last_word(getattr(it, "func", it)) in makers for it in flow.origins(node))


def users_schema(made: Construction, node: ast.expr) -> Schema:
    home, classes = _ancestry(made.flow, node)
    fields = [it for definition in classes for it in definition.body if isinstance(it, ast.AnnAssign)]
    words = (it.id for field in fields for it in ast.walk(field.annotation) if isinstance(it, ast.Name))
    is_quoted = any(isinstance(it.annotation, ast.Constant) for it in fields)
    is_flat = not is_quoted and all(map(_BUILT_IN.fullmatch, words))
    nearby = fields if is_flat else made.flow.usage(classes[-1]).all(ast.AnnAssign)
    schema = Schema(made.keep(node, "model"), home, is_flat, any(last_word(it.target) == "title" for it in nearby))
    changes = not schema.is_version_1 and (had_pydantic_1() or written_before("pydantic_2_schemas"))
    if changes and not is_plain_model(made.flow, node):
        raise StaysError(node, "pydantic 2 writes another schema for this model; import its base from pydantic.v1")
    return schema


def describer(made: Construction, schema: Schema) -> str:
    """The name of a function that makes an entry of `functions` from such a model."""
    if not written_before("schemas_without_titles"):
        if schema.has_title and written_before("title_field_kept"):
            raise StaysError(made.call, "its release left a field called title out of the schema, which is a fault")
        return made.imported("convert_to_openai_function")
    lines = [f"model.{schema.to_json}"]
    if not (schema.is_flat or written_before("tool_sent_as_model")):
        definitions = "definitions" if schema.is_version_1 else "$defs"
        lines = [f"{made.imported('dereference_refs')}({lines[0]})", f'schema.pop("{definitions}", None)']
    elif not (schema.is_flat or schema.is_version_1):
        lines = ['model.model_json_schema(ref_template="#/definitions/{model}")']
        lines.append('schema["definitions"] = schema.pop("$defs")')
    return made.helper(_AS_FUNCTION.replace("SCHEMA", "\n        ".join(lines)))


def _ancestry(flow: Flow, node: ast.expr) -> tuple[str, list[Any]]:
    match flow.origins(node):
        case [ast.ClassDef(bases=[base]) as definition]:
            for dotted in flow.usage(base).dotted(base):
                if re.fullmatch(r"(langchain\w*\.pydantic_v1|pydantic(\.v1)?)\.BaseModel", dotted):
                    return dotted.rpartition(".")[0], [definition]
            home, classes = _ancestry(flow, base)
            return home, [*classes, definition]
    raise StaysError(node, "its schema is not seen to be one dict or one pydantic model")
