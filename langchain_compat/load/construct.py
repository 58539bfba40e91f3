"""The few classes that cannot simply be called with their saved fields."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from langchain_compat import _seam
from langchain_compat.load.classes import class_for_type


def _configurable(spec: Any) -> Any:
    """These are named tuples, which JSON holds as lists."""
    if type(spec) is not list:
        return spec
    if len(spec) < 2 or not isinstance(spec[1], dict):
        return _seam.ConfigurableField(*spec)
    return (_seam.ConfigurableFieldMultiOption if type(spec[2]) is list else _seam.ConfigurableFieldSingleOption)(*spec)


def _branch(cls: Any, kwargs: dict[str, Any]) -> Any:
    branch = cls(*map(tuple, kwargs["branches"]), kwargs["default"])
    branch.name = kwargs.get("name")
    return branch


def _parallel(cls: Any, kwargs: dict[str, Any]) -> Any:
    parallel = cls(kwargs["steps__"])
    parallel.name = kwargs.get("name")
    return parallel


def _conversational_agent(cls: Any, kwargs: dict[str, Any]) -> Any:
    # The parser was never saved, and the default one would not know this agent's answers.
    parser = class_for_type("parser", "conversational")(ai_prefix=kwargs.get("ai_prefix", "AI"))
    return cls(**{"output_parser": parser, **kwargs})


def _entity_graph(cls: Any, kwargs: dict[str, Any]) -> Any:
    from langchain_compat.memory.graph import KnowledgeTriple, NetworkxEntityGraph

    graph = NetworkxEntityGraph()  # langchain-community's class of this name needs networkx.
    for subject, object_, predicate in kwargs.get("triples", ()):
        graph.add_triple(KnowledgeTriple(subject, predicate, object_))
    return graph


def _fields(cls: Any, kwargs: dict[str, Any]) -> Any:
    return cls(**kwargs | {"fields": {name: _configurable(spec) for name, spec in kwargs["fields"].items()}})


CONSTRUCTORS: dict[str, Callable[[Any, dict[str, Any]], Any]] = {
    "RunnableBranch": _branch,
    "RunnableParallel": _parallel,
    "RunnableConfigurableFields": _fields,
    "RunnableConfigurableAlternatives": lambda cls, kwargs: cls(
        **{"prefix_keys": False} | kwargs | {"which": _configurable(kwargs["which"])}
    ),
    "ConversationalAgent": _conversational_agent,
    "NetworkxEntityGraph": _entity_graph,
}
