"""Ids that sort by time."""

from __future__ import annotations

import os
import time
from uuid import UUID


def uuid7(nanoseconds: int | None = None) -> UUID:
    """Return a version 7 UUID for a Unix time, by default now, with the finer clock of RFC 9562's method 3."""
    milliseconds, rest = divmod(time.time_ns() if nanoseconds is None else nanoseconds, 1_000_000)
    fraction = rest * 4096 // 1_000_000
    noise = int.from_bytes(os.urandom(8), "big") >> 2
    return UUID(int=milliseconds << 80 | 7 << 76 | fraction << 64 | 0b10 << 62 | noise)
