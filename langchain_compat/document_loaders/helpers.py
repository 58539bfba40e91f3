"""Reading the files that loaders are given."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from langchain_compat._seam import plain_text, require, written_for


class FileEncoding(NamedTuple):
    """A guess at a file's encoding."""

    encoding: str | None
    confidence: float
    language: str | None


def detect_file_encodings(file_path: str | os.PathLike[str], timeout: int = 5) -> list[FileEncoding]:
    """Have chardet guess a file's encoding, likeliest first. The guess always runs to its end, whatever `timeout`."""
    guesses = require("chardet", "autodetect_encoding").detect_all(Path(file_path).read_bytes())
    found = [FileEncoding(*map(guess.get, FileEncoding._fields)) for guess in guesses if guess["encoding"]]
    if not found:
        raise RuntimeError(f"Could not detect encoding for {file_path}")
    return found


def read_loader_file(path: str | os.PathLike[str], encoding: str | None, autodetect: bool) -> str:
    """Decode a file, by default as UTF-8. `autodetect` is LangChain's `autodetect_encoding`, which asks chardet."""
    data = Path(path).read_bytes()
    # Every release left UTF-8's byte order mark in the text, and so in the first chunk of a stored index.
    is_marked = data.startswith(codecs.BOM_UTF8) and codecs.lookup(encoding or "utf-8").name == "utf-8"
    mark = "\ufeff" if is_marked and written_for("langchain") else ""
    try:
        return mark + plain_text(data, os.fspath(path), encoding)
    except UnicodeError as error:
        for guess in detect_file_encodings(path) if autodetect else ():
            with suppress(UnicodeDecodeError, LookupError):
                return data.decode(str(guess.encoding))
        raise UnicodeError(
            f"{str(error).rstrip('.')}. To read it as it is, name its encoding (such as encoding='cp1252' or 'utf-16') "
            "or pass autodetect_encoding=True."
        ) from error


@contextmanager
def loading_errors(path: object) -> Iterator[None]:
    """Report any failure as the `RuntimeError` that old programs catch, and add its cause to the message."""
    try:
        yield
    except ImportError:
        raise
    except Exception as error:
        raise RuntimeError(f"Error loading {path}: {error}") from error
