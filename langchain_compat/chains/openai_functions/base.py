"""Making a model call one of some functions, or answer in a schema."""

from __future__ import annotations

import json
from collections.abc import Sequence
from inspect import isroutine
from typing import Any, Literal

from pydantic import BaseModel

from langchain_compat import _seam
from langchain_compat._seam import (
    BasePromptTemplate,
    Runnable,
    convert_to_openai_function,
    default_text,
    is_basemodel_subclass,
    written_before,
)
from langchain_compat.chains.base import Values
from langchain_compat.chains.llm import LLMChain
from langchain_compat.chains.openai_functions.schemas import wrapped_in_model
from langchain_compat.protocols import AnyModel, AnyParser, AnyPrompt


def create_openai_fn_chain(
    functions: Sequence[Any],
    llm: AnyModel,
    prompt: AnyPrompt,
    *,
    enforce_single_function_usage: bool = True,
    output_key: str = "function",
    output_parser: AnyParser | None = None,
    **kwargs: Any,
) -> LLMChain:
    """Offer functions, given as dicts, pydantic models or Python functions, and parse the call that the model makes."""
    return LLMChain(
        llm=llm,
        prompt=prompt,
        llm_kwargs=_offer(functions, enforce_single_function_usage),
        output_parser=output_parser or get_openai_output_parser(functions),
        output_key=output_key,
        **kwargs,
    )


def create_openai_fn_runnable(
    functions: Sequence[Any],
    llm: Runnable[Any, Any],
    prompt: AnyPrompt | None = None,
    *,
    enforce_single_function_usage: bool = True,
    output_parser: AnyParser | None = None,
    **llm_kwargs: Any,
) -> Runnable[Any, Any]:
    """The same as a pipe."""
    model = llm.bind(**{**llm_kwargs, **_offer(functions, enforce_single_function_usage)})
    return _pipe(prompt, model, output_parser or get_openai_output_parser(functions))


def create_structured_output_chain(
    output_schema: Any, llm: AnyModel, prompt: AnyPrompt, *, output_parser: AnyParser | None = None, **kwargs: Any
) -> LLMChain:
    """Get an answer in a JSON schema or a pydantic model."""
    function, parser = _formatter(output_schema)
    return create_openai_fn_chain([function], llm, prompt, output_parser=output_parser or parser, **kwargs)


def create_structured_output_runnable(
    output_schema: Any,
    llm: Runnable[Any, Any],
    prompt: BasePromptTemplate[Any] | None = None,
    *,
    output_parser: AnyParser | None = None,
    enforce_function_usage: bool = True,
    return_single: bool = True,
    mode: Literal["openai-functions", "openai-tools", "openai-json"] = "openai-functions",
    **kwargs: Any,
) -> Runnable[Any, Any]:
    """The same as a pipe, by a function call, a tool call or JSON mode."""
    enforce = kwargs.pop("enforce_single_function_usage", enforce_function_usage)
    if mode == "openai-functions":
        function, parser = _formatter(output_schema)
        return create_openai_fn_runnable(
            [function],
            llm,
            prompt,
            enforce_single_function_usage=enforce,
            output_parser=output_parser or parser,
            **kwargs,
        )
    if mode not in ("openai-tools", "openai-json"):
        raise ValueError(f"Invalid mode {mode}. Expected one of 'openai-tools', 'openai-functions', 'openai-json'.")
    if kwargs:
        raise TypeError(f"Got an unexpected keyword argument(s): {set(kwargs)}.")
    typed = _is_model(output_schema)
    if mode == "openai-json":
        if prompt is not None and "output_schema" in prompt.input_variables:
            shown = convert_to_openai_function(output_schema)["parameters"] if typed else output_schema
            prompt = prompt.partial(output_schema=json.dumps(shown, indent=2))
        settings: Values = {"response_format": {"type": "json_object"}}
        parser = _seam.PydanticOutputParser(pydantic_object=output_schema) if typed else _seam.JsonOutputParser()
    else:
        tool = _seam.convert_to_openai_tool(output_schema)
        name, settings = tool["function"]["name"], {"tools": [tool]}
        if enforce:
            settings["tool_choice"] = {"type": "function", "function": {"name": name}}
        parser = (
            _seam.PydanticToolsParser(tools=[output_schema], first_tool_only=return_single)
            if typed
            else _seam.JsonOutputKeyToolsParser(key_name=name, first_tool_only=return_single)
        )
    return _pipe(prompt, llm.bind(**settings), output_parser or parser)


def get_openai_output_parser(functions: Sequence[Any]) -> Any:
    """Parse to a model's instance, to the arguments of a lone function, or else to the name and the arguments."""
    if not _is_model(functions[0]):
        return _seam.JsonOutputFunctionsParser(args_only=len(functions) == 1)
    by_name = {convert_to_openai_function(function)["name"]: function for function in functions}
    return _seam.PydanticOutputFunctionsParser(pydantic_schema=by_name if len(functions) > 1 else functions[0])


def _is_model(schema: object) -> bool:
    return is_basemodel_subclass(schema) and not _seam.is_taken_for_a_function(schema)


def _described(function: Any) -> Values:
    described: Values = convert_to_openai_function(function)
    if isroutine(function) and written_before("chains_convert_by_core"):
        for schema in described["parameters"]["properties"].values():
            if schema.get("type") == "integer":
                schema["type"] = "number"
    return described


def _offer(functions: Sequence[Any], enforce: bool) -> Values:
    if not functions:
        raise ValueError("Need to pass in at least one function. Received zero.")
    offered = [_described(function) for function in functions]
    forced = {"function_call": {"name": offered[0]["name"]}} if enforce and len(offered) == 1 else {}
    return {"functions": offered, **forced}


def _formatter(schema: Any) -> tuple[Any, Any]:
    """Return the function whose argument is the answer, and its parser unless the usual one will do."""
    description = default_text("langchain.chains.openai_functions.base:create_structured_output_chain#5")
    if isinstance(schema, dict):
        return {"name": "output_formatter", "description": description, "parameters": schema}, None
    if issubclass(schema, BaseModel):  # 0.3, the first release on pydantic 2, broke this text into two paragraphs.
        description = default_text(
            "langchain.chains.openai_functions.base:create_structured_output_chain._OutputFormatter.__doc__"
        )
    model = wrapped_in_model("_OutputFormatter", "output", schema, schema, description)
    return model, _seam.PydanticAttrOutputFunctionsParser(pydantic_schema=model, attr_name="output")


def _pipe(prompt: AnyPrompt | None, model: Runnable[Any, Any], parser: Any) -> Runnable[Any, Any]:
    return model | parser if prompt is None else _seam.RunnableSequence(prompt, model, parser)
