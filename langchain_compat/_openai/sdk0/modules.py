"""Adding the names and modules of openai 0.x to today's package."""

from __future__ import annotations

import os
import sys
from contextvars import ContextVar
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from langchain_compat._openai.keys import ambient_key
from langchain_compat._openai.sdk0 import embeddings_utils, errors, objects, resources
from langchain_compat._seam import written_for

_RESOURCES = {
    "audio": resources.Audio,
    "chat_completion": resources.ChatCompletion,
    "completion": resources.Completion,
    "embedding": resources.Embedding,
    "image": resources.Image,
    "model": resources.Model,
    "moderation": resources.Moderation,
}
_AIOHTTP_SESSION: ContextVar[object] = ContextVar("aiosession", default=None)  # Taken, and not used.


def add_to(openai: Any) -> None:
    by_name = {resource.__name__: resource for resource in _RESOURCES.values()}
    vars(openai).update(by_name, InvalidRequestError=errors.InvalidRequestError, aiosession=_AIOHTTP_SESSION)
    _add_module("error", errors)
    _add_module("embeddings_utils", embeddings_utils)
    _add_module("openai_object", objects)
    _add_module("util", objects)
    _add_module("api_resources", _module("api_resources", **by_name, __path__=[]))
    for name, resource in _RESOURCES.items():
        resource.__module__ = f"openai.api_resources.{name}"  # Pickles of old models hold their client by this name.
        _add_module(f"api_resources.{name}", _module(f"api_resources.{name}", **{resource.__name__: resource}))
    _add_default_settings(openai)
    if (written_for("openai") or (1,))[0] == 0:  # Today's SDK leaves this None.
        openai.api_key = openai.api_key or ambient_key(["OPENAI_API_KEY"])
    for client in (openai.OpenAI, openai.AsyncOpenAI):
        _tell_unavailable_apart(client)


def _module(name: str, **content: object) -> ModuleType:
    module = ModuleType(f"openai.{name}")
    vars(module).update(content, __spec__=ModuleSpec(module.__name__, None))
    return module


def _add_module(name: str, module: ModuleType) -> None:
    parent, _, last = f"openai.{name}".rpartition(".")
    setattr(sys.modules[parent], last, sys.modules.setdefault(f"openai.{name}", module))


def _add_default_settings(openai: Any) -> None:
    """These are not stored on the module, where they would pass for the program's own choice."""
    own = vars(openai).get("__getattr__")

    def __getattr__(name: str) -> object:
        if name == "api_base":
            return os.environ.get("OPENAI_API_BASE") or os.environ.get("OPENAI_BASE_URL") or "https://api.openai.com/v1"
        if name in ("api_key_path", "log", "proxy", "requestssession"):
            return None
        if own is None:
            raise AttributeError(f"module 'openai' has no attribute {name!r}", name=name)
        return own(name)

    openai.__getattr__ = __getattr__


def _tell_unavailable_apart(client_class: Any) -> None:
    own = client_class._make_status_error

    def _make_status_error(client: object, *args: object, **kwargs: object) -> Exception:
        error: Any = own(client, *args, **kwargs)
        if error.status_code == 503:
            error.__class__ = errors.Unavailable
        return error  # type: ignore[no-any-return]

    client_class._make_status_error = _make_status_error
