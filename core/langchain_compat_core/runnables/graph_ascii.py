"""A graph as boxes and lines of plain text, from top to bottom."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise

from langchain_compat_core.runnables.graph import Edge

_BOX_HEIGHT, _ROW_HEIGHT, _GAP = 3, 6, 3


def draw_ascii(vertices: Mapping[str, str], edges: Sequence[Edge]) -> str:
    """Draw each label in a box. An edge is a line of `*`, or of `.` if it is conditional."""
    rank = _ranks(list(vertices), edges)
    rows: dict[int, list[Hashable]] = defaultdict(list)
    for key in vertices:
        rows[rank[key]].append(key)

    # An edge that skips rows gets a place of its own in each, so that it passes between the boxes.
    links: list[tuple[Hashable, Hashable, str]] = []
    for number, edge in enumerate(edges):
        upper, lower = sorted((edge.source, edge.target), key=rank.__getitem__)
        passes = [(number, row) for row in range(rank[upper] + 1, rank[lower])]
        for place in passes:
            rows[place[1]].append(place)
        if upper != lower:
            links += [(a, b, "." if edge.conditional else "*") for a, b in pairwise([upper, *passes, lower])]

    widths: dict[Hashable, int] = {key: len(label) + 4 for key, label in vertices.items()}
    places = _lay_out(rows, links, widths)
    canvas: dict[int, dict[int, str]] = defaultdict(dict)
    for start, end, mark in links:
        (x1, top), (x2, _) = places[start], places[end]
        for y in range(top, top + _BOX_HEIGHT):
            canvas[y][x1] = mark
        count = max(abs(x2 - x1) + 1, _ROW_HEIGHT - _BOX_HEIGHT)
        for step in range(count):
            y = top + _BOX_HEIGHT + step * (_ROW_HEIGHT - _BOX_HEIGHT) // count
            canvas[y][x1 + round((x2 - x1) * step / (count - 1))] = mark
    for key, label in vertices.items():
        (middle, top), border = places[key], f"+{'-' * (len(label) + 2)}+"
        for y, text in enumerate((border, f"| {label} |", border), top):
            canvas[y].update(enumerate(text, middle - len(border) // 2))
    lines = (canvas[y] for y in range(max(canvas, default=-1) + 1))
    return "\n".join("".join(line.get(x, " ") for x in range(max(line, default=-1) + 1)) for line in lines)


def _ranks(keys: list[str], edges: Sequence[Edge]) -> dict[str, int]:
    """Put each node in a row below those that lead to it. A cycle is cut at its earliest node."""
    targets: dict[str, list[str]] = defaultdict(list)
    waiting = dict.fromkeys(keys, 0)
    for edge in edges:
        if edge.source != edge.target:
            targets[edge.source].append(edge.target)
            waiting[edge.target] += 1
    rank = dict.fromkeys(keys, 0)
    ready = [key for key in keys if not waiting[key]]
    while waiting:
        key = ready.pop() if ready else next((key for key in waiting if rank[key]), next(iter(waiting)))
        del waiting[key]
        for target in targets[key]:
            if target in waiting:
                rank[target] = max(rank[target], rank[key] + 1)
                waiting[target] -= 1
                if not waiting[target]:
                    ready.append(target)
    return rank


def _lay_out(
    rows: dict[int, list[Hashable]], links: list[tuple[Hashable, Hashable, str]], widths: dict[Hashable, int]
) -> dict[Hashable, tuple[int, int]]:
    """Return the middle column and the top line of each box. Rows are centred, and ordered as the row above."""
    above: dict[Hashable, list[Hashable]] = defaultdict(list)
    for start, end, _ in links:
        above[end].append(start)
    spans = {number: sum(widths.get(key, 1) + _GAP for key in row) for number, row in rows.items()}
    widest = max(spans.values(), default=0)
    places: dict[Hashable, tuple[int, int]] = {}
    for number, row in sorted(rows.items()):
        left = (widest - spans[number]) // 2
        for key in sorted(row, key=lambda key: sum(places[one][0] for one in above[key]) / (len(above[key]) or 1)):
            places[key] = (left + widths.get(key, 1) // 2, number * _ROW_HEIGHT)
            left += widths.get(key, 1) + _GAP
    return places
