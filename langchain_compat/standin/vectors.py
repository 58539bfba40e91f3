"""Made-up embeddings, and the two encodings of any embedding."""

from __future__ import annotations

import base64
import hashlib
import math
import re
import struct
import zlib
from typing import Any

_WORD = re.compile(r"\w+")


def embed(item: str | list[int], size: int) -> list[float]:
    """A unit vector in which texts that share words, or tokens, lie close, so that retrieval makes sense."""
    terms = _WORD.findall(item.lower()) if isinstance(item, str) else map(str, item)
    vector = [0.0] * size
    for term in terms:
        vector[zlib.crc32(term.encode()) % size] += 1
    # Stores break ties in different ways, so no two texts may be equally far from a third.
    for position, byte in enumerate(hashlib.sha256(ascii(item).encode()).digest()[: min(size, 8)]):
        vector[position] += (byte + 1) / 2560
    length = math.hypot(*vector)
    return [value / length for value in vector]


def recode(embedding: Any, encoding_format: str | None) -> Any:
    """Give an embedding as base64 or as numbers, whichever it is now."""
    if encoding_format == "base64" and not isinstance(embedding, str):
        return base64.b64encode(struct.pack(f"<{len(embedding)}f", *embedding)).decode()
    if encoding_format != "base64" and isinstance(embedding, str):
        data = base64.b64decode(embedding)
        return list(struct.unpack(f"<{len(data) // 4}f", data))
    return embedding
