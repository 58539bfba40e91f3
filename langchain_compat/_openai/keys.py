"""Where keys come from, and keeping them out of pickles and tracebacks."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Mapping, Sequence
from functools import wraps
from typing import Any

from pydantic import SecretStr
from typing_extensions import Self


def sdk_global(name: str) -> Any:
    """What the program assigned on the `openai` module, as in `openai.api_key = ...`."""
    return getattr(sys.modules.get("openai"), "__dict__", {}).get(name) or None


def assigned_key() -> Any:
    """The key that the program gave the `openai` module, and not one that the module took from the environment."""
    return None if isinstance(key := sdk_global("api_key"), AmbientKey) else key


def reveal_secret(secret: Any) -> Any:
    return secret.get_secret_value() if hasattr(type(secret), "get_secret_value") else secret


class AmbientKey(str):
    """A key from the environment. A pickle holds only the names of its variables, and reads them again."""

    variables: Sequence[str]

    def __new__(cls, key: str, variables: Sequence[str]) -> Self:
        self = super().__new__(cls, key)
        self.variables = variables
        return self

    def __reduce_ex__(self, protocol: object) -> tuple[Any, ...]:
        return read_again, (self.variables,)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: object) -> Self:
        return self


def ambient_key(variables: Sequence[str]) -> AmbientKey | None:
    key = next(filter(None, map(os.environ.get, variables)), None)
    if not key and "OPENAI_API_KEY" in variables:
        key = assigned_key()
    return AmbientKey(key, variables) if key and isinstance(key, str) else None


def read_again(variables: Sequence[str]) -> AmbientKey:
    """A process without the key, such as Dask's scheduler, must still pass the names on when it pickles again."""
    return ambient_key(variables) or AmbientKey("", variables)


def marked_if_ambient(key: object, variables: Sequence[str], arguments: Mapping[str, Any]) -> Any:
    """Return a model's key, as an `AmbientKey` unless it came from the constructor's `arguments`."""
    given = map(reveal_secret, [*arguments.values(), *(arguments.get("model_kwargs") or {}).values()])
    ambient = ambient_key(variables)
    if not ambient or reveal_secret(key) != ambient or any(type(each) is str and each == ambient for each in given):
        return key
    return SecretStr(ambient) if isinstance(key, SecretStr) else ambient


def tidy_headers(client_class: Any) -> None:
    """A key that was read from a file ends in a newline, which the HTTP library refuses with the key in its error."""
    own = client_class._build_headers

    @wraps(own)
    def _build_headers(client: object, *args: object, **kwargs: object) -> Any:
        headers = own(client, *args, **kwargs)
        for name, value in list(headers.items()):
            if re.search(r"[\0-\x08\n-\x1f]", value.strip()):
                raise ValueError(f"The header {name} has a line break inside it; check the key that you gave.")
            if value != value.strip():
                headers[name] = value.strip()
        return headers

    client_class._build_headers = _build_headers
