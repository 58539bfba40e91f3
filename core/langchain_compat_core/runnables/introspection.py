"""The methods that describe a Runnable, or watch it run."""

from __future__ import annotations


class Introspectable:
    pass
