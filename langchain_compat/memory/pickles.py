"""Unpickling the models that any release pickled."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel


def restore_pickled(model: BaseModel, state: dict[Any, Any]) -> None:
    """Fill a model from the state of pydantic 1 or 2. What its release did not yet have gets the default."""
    kind = type(model)
    kind.model_rebuild()
    private = state.get("__pydantic_private__") or state.get("__private_attribute_values__") or {}
    fields_set = state.get("__pydantic_fields_set__") or state.get("__fields_set__") or ()
    values = {**state["__dict__"], **(state.get("__pydantic_extra__") or {})}
    whole = kind.model_construct(set(fields_set), **values)
    whole.__dict__.update({name: value for name, value in values.items() if name not in (whole.model_extra or ())})
    if whole.__pydantic_private__ is not None:
        whole.__pydantic_private__.update({name: private[name] for name in private if name != "_lc_kwargs"})
    BaseModel.__setstate__(model, BaseModel.__getstate__(whole))
