"""Loading the rows of a CSV file."""

from __future__ import annotations

import csv
import io
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from langchain_compat._seam import Document
from langchain_compat.document_loaders.helpers import loading_errors, read_loader_file
from langchain_compat.document_loaders.splitting import SplittingLoader


class CSVLoader(SplittingLoader):
    """Loads each row as a document of `column: value` lines. `csv_args` go to `csv.DictReader`."""

    def __init__(
        self,
        file_path: str | Path,
        source_column: str | None = None,
        metadata_columns: Sequence[str] | dict[str, Any] = (),
        csv_args: dict[str, Any] | None = None,
        encoding: str | None = None,
        autodetect_encoding: bool = False,
        *,
        content_columns: Sequence[str] = (),
    ) -> None:
        if isinstance(metadata_columns, dict):
            # In 0.0.240 the third and fourth arguments were `csv_args` and `encoding`.
            encoding = csv_args if isinstance(csv_args, str) else encoding
            csv_args = dict(metadata_columns)
            metadata_columns = ()
        self.file_path = file_path
        self.source_column = source_column
        self.metadata_columns = metadata_columns
        self.content_columns = content_columns
        self.csv_args = csv_args or {}
        self.encoding = encoding
        self.autodetect_encoding = autodetect_encoding

    def lazy_load(self) -> Iterator[Document]:
        with loading_errors(self.file_path):
            text = read_loader_file(self.file_path, self.encoding, self.autodetect_encoding)
            rows = csv.DictReader(io.StringIO(text, newline=""), **self.csv_args)
            self._check_header(list(rows.fieldnames or ()))
            overflowed = False
            for number, row in enumerate(rows):
                if None in row and not overflowed:
                    overflowed = True
                    self._warn(f"line {rows.line_num} has more cells than the header; check line 1 and the delimiter")
                source = str(self.file_path) if self.source_column is None else _cell(row, self.source_column, "Source")
                extra = {column: _cell(row, column, "Metadata") for column in self.metadata_columns}
                lines = [f"{_shown(column)}: {_shown(value)}" for column, value in row.items() if self._shows(column)]
                yield Document(page_content="\n".join(lines), metadata={"source": source, "row": number, **extra})

    def _shows(self, column: str) -> bool:
        return column in self.content_columns if self.content_columns else column not in self.metadata_columns

    def _check_header(self, columns: list[str]) -> None:
        if len(set(columns)) < len(columns):
            self._warn("the header repeats a column name, and only the last is read; set csv_args['fieldnames']")
        elif len(columns) == 1 and not self.csv_args and (marks := [mark for mark in ";\t|" if mark in columns[0]]):
            self._warn(f"the header has no comma, so rows are not split; set csv_args={{'delimiter': {marks[0]!r}}}")

    def _warn(self, problem: str) -> None:
        # The documents stay those that LangChain made of such a file, or stored indexes would go stale.
        warnings.warn(f"{self.file_path}: {problem}.", stacklevel=2)


def _cell(row: dict[str, Any], column: str, role: str) -> Any:
    if column not in row:
        raise ValueError(f"{role} column '{column}' not found in CSV file. Its columns are {list(row)}.")
    return row[column]


def _shown(value: object) -> object:
    """A short row has `None` for its missing cells, and a long one has a list of its extra cells."""
    if isinstance(value, list):
        return ",".join(cell.strip() for cell in value)
    return value.strip() if isinstance(value, str) else value
