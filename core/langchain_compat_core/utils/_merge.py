"""Joining the pieces of a stream. Pieces are grouped first and joined once, so any number takes linear time."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

_REPEATED_TEXT = frozenset({"id", "output_version", "model_provider"})
_LATEST_NUMBER = frozenset({"index", "created", "timestamp"})


def merge_dicts(left: dict[str, Any], *others: dict[str, Any]) -> dict[str, Any]:
    """Merge dicts key by key: text is joined, counts add up, containers merge, and `None` gives way."""
    merged = dict(left)
    clashes: dict[str, list[Any]] = {}
    for other in others:
        for key, value in other.items():
            if merged.get(key) is None:
                merged[key] = value
            elif value is not None:
                clashes.setdefault(key, []).append(value)
    for key, rest in clashes.items():
        merged[key] = _merge_values(key, merged[key], rest)
    return merged


def _merge_values(key: str, total: Any, rest: list[Any]) -> Any:
    kind = type(total)
    if any(type(value) is not kind for value in rest):
        raise TypeError(f'additional_kwargs["{key}"] already exists in this message, but with a different type.')
    if isinstance(total, dict):
        return merge_dicts(total, *rest)
    if isinstance(total, list):
        return merge_lists(total, *rest)
    if isinstance(total, str) and key not in _REPEATED_TEXT:
        return total if key == "index" and total.startswith("lc_") else total + "".join(rest)
    for value in rest:
        if value == total:
            continue
        if kind is bool or not isinstance(total, (int, str)):
            raise TypeError(
                f"Additional kwargs key {key} already exists in left dict and value has unsupported type {kind}."
            )
        if key in _LATEST_NUMBER:
            total = value
        else:
            total += value
    return total


class ListMerger:
    """A growing list in which a dict continues the earlier one that has its `index`, unless their ids differ."""

    def __init__(self, items: Iterable[Any]) -> None:
        self._groups: list[list[Any]] = []
        self._latest: dict[int | str, tuple[list[Any], str | None]] = {}
        self._by_id: dict[tuple[int | str, str], list[Any]] = {}
        for item in items:
            self._start(item, _index_of(item))

    def extend(self, items: Iterable[Any]) -> None:
        for item in items:
            index = _index_of(item)
            if index is not None and (group := self._continued(index, item.get("id"))):
                group.append(_continuation(group[0], item))
            else:
                self._start(item, index)

    def add_text(self, text: str) -> None:
        """Continue the text that ends the list, or start one."""
        if self._groups and isinstance(self._groups[-1][0], str):
            self._groups[-1].append(text)
        elif text:
            self._groups.append([text])

    def result(self) -> list[Any]:
        return [_join_group(group) for group in self._groups]

    def _start(self, item: Any, index: int | str | None) -> None:
        self._groups.append(group := [item])
        if index is not None:
            self._remember(group, index, item.get("id"))

    def _remember(self, group: list[Any], index: int | str, id: str | None) -> None:
        self._latest[index] = group, id
        if id:
            self._by_id.setdefault((index, id), group)

    def _continued(self, index: int | str, id: str | None) -> list[Any] | None:
        if index not in self._latest:
            return None
        group, known_id = self._latest[index]
        if not id:
            return group
        if known_id or (index, id) in self._by_id:
            return self._by_id.get((index, id))
        self._remember(group, index, id)
        return group


def _index_of(item: Any) -> int | str | None:
    index = item.get("index") if isinstance(item, dict) else None
    return index if isinstance(index, int) or (isinstance(index, str) and index.startswith("lc_")) else None


def _continuation(first: dict[str, Any], piece: dict[str, Any]) -> dict[str, Any]:
    """Return what a piece adds to a block, which keeps the type that it began with."""
    if first.get("type") and piece.get("type") == "non_standard" and "value" in piece:
        return {"value" if first["type"] == "non_standard" else "extras": _untyped(piece["value"])}
    return _untyped(piece)


def _untyped(block: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in block.items() if key != "type"}


def _join_group(group: list[Any]) -> Any:
    if len(group) == 1:
        return group[0]
    return "".join(group) if isinstance(group[0], str) else merge_dicts(*group)


def merge_lists(left: list[Any] | None, *others: list[Any] | None) -> list[Any] | None:
    """Join lists, merging the dicts that share an `index`."""
    lists = [items for items in (left, *others) if items is not None]
    if not lists:
        return None
    merger = ListMerger(lists[0])
    for items in lists[1:]:
        merger.extend(items)
    return merger.result()


def merge_obj(left: Any, right: Any) -> Any:
    """Merge two texts, dicts or lists. Other values must be equal, or one of them `None`."""
    return merge_objects([left, right])


def merge_objects(values: Iterable[Any]) -> Any:
    """Do `merge_obj` for any number of values."""
    first, *rest = [value for value in values if value is not None] or [None]
    for value in rest:
        if type(value) is not type(first):
            raise TypeError(
                f"left and right are of different types. Left type:  {type(first)}. Right type: {type(value)}."
            )
        if not isinstance(first, (str, dict, list)) and value != first:
            raise ValueError(
                f"Unable to merge left={first!r} and right={value!r}. "
                "Both must be of type str, dict, or list, or else be two equal objects."
            )
    return _merge_values("", first, rest) if rest and isinstance(first, (str, dict, list)) else first
