"""Loading a text file."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from langchain_compat._seam import Document
from langchain_compat.document_loaders.helpers import loading_errors, read_loader_file
from langchain_compat.document_loaders.splitting import SplittingLoader


class TextLoader(SplittingLoader):
    """Loads a file as one document, with its line ends turned into `\\n`."""

    def __init__(self, file_path: str | Path, encoding: str | None = None, autodetect_encoding: bool = False) -> None:
        self.file_path = file_path
        self.encoding = encoding
        self.autodetect_encoding = autodetect_encoding

    def lazy_load(self) -> Iterator[Document]:
        with loading_errors(self.file_path):
            text = read_loader_file(self.file_path, self.encoding, self.autodetect_encoding)
        text = text.replace("\r\n", "\n").replace("\r", "\n")
        yield Document(page_content=text, metadata={"source": str(self.file_path)})
