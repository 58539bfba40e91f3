"""Counting tokens with no download: by tiktoken where its vocabulary is on this machine, else by estimate."""

from __future__ import annotations

import hashlib
import os
import re
import sys
import tempfile
import zlib
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from langchain_compat_mapping.models import TIKTOKEN_VOCABULARIES

TOKEN_PIECE = re.compile(r" ?[A-Za-z]{1,7}|[0-9]{1,3}| ?[!-/:-@\[-`{-~]{1,2}|\s{1,8}|.", re.DOTALL)


def estimated_pieces(text: str) -> list[str]:
    """Cut a text about where a tokenizer would. The pieces join to the text."""
    return TOKEN_PIECE.findall(text)


def offline_token_ids(text: str, model: str | None, **special: Any) -> list[int]:
    """Return a text's tokens. Estimated ones are good for counting only."""
    if (encoding := local_encoding(model)) is None:
        return [zlib.crc32(piece.encode(errors="replace")) for piece in estimated_pieces(text)]
    ids: list[int] = encoding.encode(text, **(special or {"disallowed_special": ()}))
    return ids


def local_encoding(model: str | None) -> Any:
    """Return tiktoken's encoding for a model, or None if that would take a download or an install."""
    model = model or ""
    fallback = "o200k_base" if re.match(r"gpt-(4o|4\.|[5-9])|o\d", model) else "cl100k_base"
    tiktoken: Any = sys.modules.get("tiktoken")
    folder = _cache_folder()
    if tiktoken is None:
        if not (folder and os.path.isdir(folder) and find_spec("tiktoken")):
            return None
        import tiktoken
    if getattr(getattr(tiktoken, "encoding_for_model", None), "__module__", None) != "tiktoken.model":
        try:  # The program has put a tokenizer of its own in tiktoken's place.
            return tiktoken.encoding_for_model(model)
        except (KeyError, AttributeError):
            return tiktoken.get_encoding(fallback)
    try:
        name = tiktoken.encoding_name_for_model(model)
    except KeyError:
        name = fallback
    if name in tiktoken.registry.ENCODINGS or _is_cached(name, folder):
        return tiktoken.get_encoding(name)
    return None


def _cache_folder() -> str:
    default = os.environ.get("DATA_GYM_CACHE_DIR", os.path.join(tempfile.gettempdir(), "data-gym-cache"))
    return os.environ.get("TIKTOKEN_CACHE_DIR", default)


def _is_cached(name: str, folder: str) -> bool:
    """tiktoken fetches a damaged file again, so being there is not enough."""
    if not folder or name not in TIKTOKEN_VOCABULARIES:
        return False
    file_name, digest = TIKTOKEN_VOCABULARIES[name]
    try:
        return hashlib.sha256(Path(folder, file_name).read_bytes()).hexdigest() == digest
    except OSError:
        return False
