"""A graph as the text of a Mermaid flowchart."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from itertools import takewhile
from typing import Any

from langchain_compat_core.runnables.graph import CurveStyle, Edge, Node, NodeStyles

_ENTITIES = {ord(mark): f"#{ord(mark)};" for mark in "#[](){}<>|"} | {ord('"'): "#quot;"}
_Group = tuple[str, ...]


def draw_mermaid(
    nodes: dict[str, Node],
    edges: list[Edge],
    *,
    first_node: str | None = None,
    last_node: str | None = None,
    with_styles: bool = True,
    curve_style: CurveStyle = CurveStyle.LINEAR,
    node_styles: NodeStyles | None = None,
    wrap_label_n_words: int = 9,
    frontmatter_config: dict[str, Any] | None = None,
) -> str:
    """Draw the nodes and edges. An id such as `outer:inner` puts its node in a subgraph."""
    shapes = {first_node: "([{}]):::first", last_node: "([{}]):::last"}
    groups: dict[_Group, list[str]] = defaultdict(list)
    for key, node in nodes.items() if with_styles else ():
        groups[_group(key)].append(_safe_id(key) + shapes.get(key, "({})").format(_label(node)))
    for edge in edges:
        line = f"{_safe_id(edge.source)} {_arrow(edge, wrap_label_n_words)} {_safe_id(edge.target)};"
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(_group(edge.source), _group(edge.target), strict=False))
        groups[tuple(name for name, _ in shared)].append(line)

    head, body = ["graph TD;"], list(_nested(groups, ()))
    if with_styles:
        front = frontmatter_config or {}
        config = front.get("config", {})
        flowchart = {**config.get("flowchart", {}), "curve": curve_style.value}
        head = ["---", *_yaml({**front, "config": {**config, "flowchart": flowchart}}), "---", *head]
        body += [f"classDef {name} {style}" for name, style in asdict(node_styles or NodeStyles()).items()]
    return "".join(f"{line}\n" for line in [*head, *(f"\t{line}" for line in body)])


def _group(key: str) -> _Group:
    return tuple(key.split(":")[:-1])


def _nested(groups: dict[_Group, list[str]], outer: _Group) -> Iterator[str]:
    yield from groups.get(outer, ())
    depth = len(outer)
    for name in dict.fromkeys(group[depth] for group in groups if len(group) > depth and group[:depth] == outer):
        yield f"subgraph {_safe_id(name)}"
        yield from _nested(groups, (*outer, name))
        yield "end"


def _safe_id(key: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", lambda found: f"\\{ord(found[0]):x}", key)


def _label(node: Node) -> str:
    # `Parallel<a,b>Input` is left as LangChain writes it; marks that would end the node's shape are not.
    name = re.sub(r'[][(){}|"]', lambda found: found[0].translate(_ENTITIES), node.name.rpartition(":")[2])
    label = f"<p>{name}</p>" if re.fullmatch(r"[*_`](.*[*_`])?", name) else name
    notes = []
    for key, value in (node.metadata or {}).items():
        items = value if isinstance(value, (list, tuple)) else [value]
        if all(isinstance(item, (str, int, float)) for item in items):
            notes.append(f"{key} = {', '.join(map(str, items))}".translate(_ENTITIES))
    return label + ("<hr/><small><em>{}</em></small>".format("\n".join(notes)) if notes else "")


def _arrow(edge: Edge, words_per_line: int) -> str:
    if edge.data is None:
        return "-.->" if edge.conditional else "-->"
    words = str(edge.data).translate(_ENTITIES).split()
    lines = (" ".join(words[start : start + words_per_line]) for start in range(0, len(words), words_per_line))
    text = "&nbsp<br>&nbsp".join(lines)
    return f"-. &nbsp;{text}&nbsp; .->" if edge.conditional else f"-- &nbsp;{text}&nbsp; -->"


def _yaml(mapping: dict[str, Any]) -> Iterator[str]:
    for key, value in sorted(mapping.items()):
        if isinstance(value, dict) and value:
            yield f"{key}:"
            yield from (f"  {line}" for line in _yaml(value))
        else:
            is_word = isinstance(value, str) and value.isalpha() and value.lower() not in ("true", "false", "null")
            yield f"{key}: {value if is_word else json.dumps(value)}"
