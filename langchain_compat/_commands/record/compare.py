"""What differs between a recording and its replay."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import lru_cache

from langchain_compat._commands.record.masks import map_texts
from langchain_compat._commands.record.pairing import Call, Pairing
from langchain_compat._commands.record.recording import Recording
from langchain_compat._commands.record.tokens import is_token_array
from langchain_compat._commands.report.diff import Change, canonical, diff
from langchain_compat._commands.report.prose import diff_prose, is_prose
from langchain_compat._commands.report.requests import as_chat, numbered_calls, uses_functions


@dataclass
class Verdict:
    """`by_request` has every change. `changed` has each cause once, as in the first of the requests that it befell.

    `ignored` counts the changes that were accepted, by field, and `unreadable` the inputs that are tokens on one
    side only, by request.
    """

    recorded: int = 0
    asked_anything: bool = False
    by_request: dict[int, list[Change]] = field(default_factory=dict)
    changed: list[tuple[list[int], list[Change]]] = field(default_factory=list)
    missing: list[Call] = field(default_factory=list)
    extra: list[Call] = field(default_factory=list)
    ending: list[Change] = field(default_factory=list)
    ignored: Counter[str] = field(default_factory=Counter)
    unreadable: Counter[int] = field(default_factory=Counter)
    sorted_output: bool = False
    timed_out: bool = False

    @property
    def fine(self) -> bool:
        """What was not compared is not known to be the same."""
        differs = self.changed or self.missing or self.extra or self.ending
        return self.asked_anything and not (differs or self.unreadable or self.timed_out)


def compare(
    old: Recording,
    new: Recording,
    pairing: Pairing,
    *,
    mask: Callable[[str], str],
    redact: Callable[[str], str] = str,
    ignored: Iterable[str] = (),
    sort_output: bool = False,
) -> Verdict:
    """`ignored` holds field paths, each of which covers all below it. `*` in one stands for any text."""
    ignore = re.compile("|".join(re.escape(path).replace(r"\*", ".*") + r"(?:$|[.\[])" for path in ignored) or "(?!)")
    pairs, missing, extra = pairing.settle()
    asked_anything = any(each.request.method == "POST" for each in old.exchanges)

    def clean(call: Call) -> Call:
        """Some secrets became known only during the run, and the recording may hold them too."""
        return replace(call, fields=map_texts(call.fields, redact))

    missing, extra = list(map(clean, missing)), list(map(clean, extra))
    verdict = Verdict(len(old.exchanges), asked_anything, missing=missing, extra=extra, sorted_output=sort_output)

    def kept(changes: list[Change]) -> list[Change]:
        verdict.ignored.update(change.path for change in changes if ignore.match(change.path))
        return [change for change in changes if not ignore.match(change.path)]

    causes: dict[Hashable, tuple[Change, dict[int, None]]] = {}
    by_request: dict[int, dict[str, Change]] = defaultdict(dict)
    for recorded, replayed in pairs:
        changes = [] if recorded.whole == replayed.whole else kept(_changes(clean(recorded), clean(replayed)))
        if is_token_array(recorded.fields.get("input")) != is_token_array(replayed.fields.get("input")):
            verdict.unreadable.update(recorded.number for change in changes if change.path == "input")
            changes = [change for change in changes if change.path != "input"]
        seen: Counter[Hashable] = Counter()
        for change in changes:
            by_request[recorded.number][canonical(change.as_json())] = change  # The items of a batch share settings.
            seen[cause := _cause(change)] += 1
            causes.setdefault((cause, seen[cause]), (change, {}))[1][recorded.number] = None
    verdict.by_request = {number: list(changes.values()) for number, changes in by_request.items()}
    groups = defaultdict(list)
    for change, numbers in causes.values():
        groups[tuple(numbers)].append(change)
    verdict.changed = [(list(numbers), changes) for numbers, changes in groups.items()]

    outputs = [mask(redact(run.stdout)) for run in (old, new)]
    if sort_output:
        outputs = ["\n".join(sorted(output.split("\n"))) for output in outputs]
    ending = diff(outputs[0], outputs[1], "stdout")
    verdict.ending = kept(ending if old.interrupted else ending + diff(old.exit_code, new.exit_code, "exit_code"))
    return verdict


def _changes(recorded: Call, replayed: Call) -> list[Change]:
    old, new = recorded.fields, replayed.fields
    if old["endpoint"] == new["endpoint"] and uses_functions(old) == uses_functions(new):
        return diff(numbered_calls(old), numbered_calls(new))
    return diff(as_chat(old), as_chat(new))


def _cause(change: Change) -> Hashable:
    """One edit of a template changes every prompt that is made from it, each with other text around the edit."""
    if is_prose(change.old, change.new):
        return re.sub(r"\[\d+\]", "[]", change.path), _edits(change.old, change.new)
    return canonical(change.as_json())


@lru_cache(maxsize=64)
def _edits(old: str, new: str) -> Hashable:
    lines = [line for line in diff_prose(old, new) if line.sign != " "]
    edits = [sign + text for sign, parts in lines for text, changed in parts if changed or len(parts) == 1]
    return re.sub(r"\d+", "0", "\n".join(edits))  # A counter or a time is one cause, whatever its value.
