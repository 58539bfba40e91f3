"""Settings that may come from the environment."""

from __future__ import annotations

import os
from typing import Any


def env_var_is_set(env_var: str) -> bool:
    """Say whether a variable is switched on: present, and not empty, `0` or `false`."""
    return os.environ.get(env_var, "") not in ("", "0", "false", "False")


def get_from_dict_or_env(data: dict[str, Any], key: str | list[str], env_key: str, default: str | None = None) -> Any:
    """Return the first of the keys that has a value in `data`, or else the variable, or else the default."""
    keys = [key] if isinstance(key, str) else key
    # The value is kept as it is, as up to 0.3: `str` would turn a `SecretStr` into asterisks.
    return next(filter(None, map(data.get, keys)), None) or get_from_env(keys[0], env_key, default)


def get_from_env(key: str, env_key: str, default: str | None = None) -> str:
    """Return a variable, or the default. `key` is the argument that the error suggests."""
    if (value := os.environ.get(env_key) or default) is None:
        raise ValueError(missing_setting_message(key, env_key))
    return value


def missing_setting_message(key: object, env_key: object) -> str:
    return (
        f"Did not find {key}, please add an environment variable `{env_key}` which contains it, "
        f"or pass `{key}` as a named parameter."
    )
