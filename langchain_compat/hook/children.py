"""The hook in child processes."""

from __future__ import annotations

import os
from collections.abc import Mapping

STARTUP_FOLDER = os.path.join(os.path.dirname(os.path.abspath(__file__)), "startup")


def hook_environment(environment: Mapping[str, str] = os.environ) -> dict[str, str]:
    """Return the variables to add to an environment so that each Python started in it installs the hook."""
    entries = environment["PYTHONPATH"].split(os.pathsep) if environment.get("PYTHONPATH") else []
    return {"PYTHONPATH": os.pathsep.join([STARTUP_FOLDER, *(entry for entry in entries if entry != STARTUP_FOLDER)])}
