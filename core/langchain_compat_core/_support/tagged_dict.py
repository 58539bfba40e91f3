"""The `.dict()` of prompts and parsers, which names each one's kind under `_type`."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from pydantic import BaseModel


def tagged_dict(model: BaseModel, tag_property: str, **options: Any) -> dict[str, Any]:
    """Dump a model with its tag. Nested prompts and parsers get theirs too, as they did under pydantic 1."""
    data = model.model_dump(**options)
    for name in data:
        if hasattr(nested := model.__dict__.get(name), "asdict"):
            data[name] = nested.dict()  # type: ignore[union-attr]
    with suppress(NotImplementedError):
        data["_type"] = getattr(model, tag_property)
    return data
