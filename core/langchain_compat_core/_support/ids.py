"""Run ids, made without a system call."""

from __future__ import annotations

import os
import random
from uuid import UUID, SafeUUID

# Our own generator: a program that seeds `random` must not get the same ids twice. Nor must a forked child.
_bits = random.Random()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_bits.seed)

_FIXED_BITS = 0xF000 << 64 | 0xC000 << 48
_VERSION_4 = 0x4000 << 64 | 0x8000 << 48
_UNKNOWN = SafeUUID.unknown


def new_run_id() -> UUID:
    """Return a version 4 UUID. It is unique, but no secret."""
    made = object.__new__(UUID)
    object.__setattr__(made, "int", _bits.getrandbits(128) & ~_FIXED_BITS | _VERSION_4)
    object.__setattr__(made, "is_safe", _UNKNOWN)
    return made
