"""Telling a prompt or notebook from a script."""

from __future__ import annotations

import sys


def is_interactive_env() -> bool:
    return hasattr(sys, "ps2")
