"""Splitting Markdown into sections, each with the headers above it as its metadata."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import ClassVar

from typing_extensions import TypedDict

from langchain_compat._seam import Document, written_before

_CHANGE_BY_FENCE = {"```": "markdown_code_blocks", "~~~": "markdown_tilde_blocks"}
_FENCES = tuple(_CHANGE_BY_FENCE)
_HEADER = re.compile(r"(#{1,6}) (.*)")
_RULE = re.compile(r"(\*{3,}|-{3,}|_{3,})\n")


class LineType(TypedDict):
    """A paragraph, and the headers above it."""

    metadata: dict[str, str]
    content: str


class HeaderType(TypedDict):
    """A header's depth, its metadata key and its text."""

    level: int
    name: str
    data: str


class MarkdownHeaderTextSplitter:
    """Makes a document of each section. `headers_to_split_on` pairs a marker, such as `##`, with a metadata key.

    `custom_header_patterns` gives the level of markers that stand on both sides of a header, such as `**`.
    """

    def __init__(
        self,
        headers_to_split_on: list[tuple[str, str]],
        return_each_line: bool = False,
        strip_headers: bool = True,
        custom_header_patterns: dict[str, int] | None = None,
    ) -> None:
        self.headers_to_split_on = sorted(headers_to_split_on, key=lambda pair: -len(pair[0]))
        self.return_each_line = return_each_line
        self.strip_headers = strip_headers
        self.custom_header_patterns = custom_header_patterns or {}

    def split_text(self, text: str) -> list[Document]:
        paragraphs: list[LineType] = [
            {"content": "\n".join(lines), "metadata": metadata} for lines, metadata in self._paragraphs(text) if lines
        ]
        if self.return_each_line:
            return [Document(page_content=each["content"], metadata=each["metadata"]) for each in paragraphs]
        return self.aggregate_lines_to_chunks(paragraphs)

    def aggregate_lines_to_chunks(self, lines: list[LineType]) -> list[Document]:
        """Join neighbours under the same headers. A kept header with nothing below it joins its first subsection."""
        sections: list[list[LineType]] = []
        for line in lines:
            if sections and self._continues(sections[-1][-1], line):
                sections[-1].append(line)
            else:
                sections.append([line])
        return [
            Document(page_content="  \n".join(each["content"] for each in section), metadata=section[-1]["metadata"])
            for section in sections
        ]

    def _continues(self, before: LineType, after: LineType) -> bool:
        return before["metadata"] == after["metadata"] or (
            not self.strip_headers
            and len(before["metadata"]) < len(after["metadata"])
            and before["content"].rpartition("\n")[2].startswith("#")
        )

    def _paragraphs(self, text: str) -> Iterator[tuple[list[str], dict[str, str]]]:
        above: list[HeaderType] = []
        metadata: dict[str, str] = {}
        lines: list[str] = []
        fence = ""
        keeps_unprintable = written_before("unprintable_dropped_from_markdown")
        fences = [mark for mark, change in _CHANGE_BY_FENCE.items() if not written_before(change)]
        for raw in text.split("\n"):
            line = raw.strip()
            if not (keeps_unprintable or line.isprintable()):
                line = "".join(filter(str.isprintable, line))
            if fence:
                fence = "" if line.startswith(fence) else fence
            elif line[:3] in fences and (line[0] == "~" or line.count("```") == 1):
                fence = line[:3]
            header = None if fence else self._header_in(line)
            if fence or (line and not header):
                lines.append(line)
                continue
            yield lines, dict(metadata)
            lines = [line] if header and not self.strip_headers else []
            if header and header["name"] is not None:
                while above and above[-1]["level"] >= header["level"]:
                    metadata.pop(above.pop()["name"], None)
                above.append(header)
                metadata[header["name"]] = header["data"]
        yield lines, metadata

    def _header_in(self, line: str) -> HeaderType | None:
        for marker, name in self.headers_to_split_on:
            if not line.startswith(marker):
                continue
            rest = line[len(marker) :]
            if marker in self.custom_header_patterns and _is_closed_by(marker, rest):
                rest = rest.removesuffix(marker)
            elif rest[:1] not in ("", " "):
                continue
            level = self.custom_header_patterns.get(marker, marker.count("#"))
            return {"level": level, "name": name, "data": rest.strip()}
        return None


def _is_closed_by(marker: str, rest: str) -> bool:
    title = rest.removesuffix(marker)
    doubled = rest.startswith(marker) or title.endswith(marker)
    return title != rest and not doubled and bool(set(title.strip()) - {" ", *marker})


class ExperimentalMarkdownSyntaxTextSplitter:
    """Splits at headers, rules and code blocks, and keeps all white space. A code block's language is its `Code`."""

    DEFAULT_HEADER_KEYS: ClassVar[dict[str, str]] = {"#" * level: f"Header {level}" for level in range(1, 7)}

    def __init__(
        self,
        headers_to_split_on: list[tuple[str, str]] | None = None,
        return_each_line: bool = False,
        strip_headers: bool = True,
    ) -> None:
        self.splittable_headers = dict(headers_to_split_on or self.DEFAULT_HEADER_KEYS)
        self.return_each_line = return_each_line
        self.strip_headers = strip_headers

    def split_text(self, text: str) -> list[Document]:
        return [
            Document(page_content=part, metadata=metadata)
            for lines, metadata in self._blocks(text)
            for part in ("".join(lines).splitlines() if self.return_each_line else ["".join(lines)])
            if part.strip()
        ]

    def _blocks(self, text: str) -> Iterator[tuple[list[str], dict[str, str]]]:
        titles: dict[str, str] = {}
        metadata: dict[str, str] = {}
        block: list[str] = []
        lines = iter(text.splitlines(keepends=True))
        for line in lines:
            if (header := _HEADER.match(line)) and header[1] in self.splittable_headers:
                yield block, metadata
                block = [] if self.strip_headers else [line]
                titles = {mark: title for mark, title in titles.items() if mark < header[1]} | {header[1]: header[2]}
                metadata = {self.splittable_headers[mark]: title for mark, title in titles.items()}
            elif line.startswith(_FENCES):
                yield block, metadata
                block, code = [], [line]
                for inner in lines:
                    code.append(inner)
                    if inner.startswith(_FENCES):
                        break
                yield code, {"Code": line[3:].removesuffix("\n"), **metadata}
            elif _RULE.match(line):
                yield block, metadata
                block = []
            else:
                block.append(line)
        yield block, metadata
