"""Reading a mustache template one piece at a time, for programs that have a scanner of their own."""

from __future__ import annotations

from langchain_compat_core.utils.mustache import INLINE_TAGS, scan_template


def grab_literal(template: str, l_del: str) -> tuple[str, str]:
    """Split a template at its first opening delimiter."""
    literal, _, rest = template.partition(l_del)
    return literal, rest


def parse_tag(template: str, l_del: str, r_del: str) -> tuple[tuple[str, str], str]:
    """Read the tag whose opening delimiter `grab_literal` took. Return its kind and key, and what follows it."""
    # A tag that follows text is never alone on its line, and so takes nothing else with it.
    opening = "\0" + l_del
    pieces = scan_template(opening + template, l_del, r_del)
    (_, _, _), (tag, _, end) = next(pieces), next(pieces)
    key = tag.key.removesuffix("=").strip() if tag.kind == "set delimiter" else tag.key
    return (tag.kind, key), template[end - len(opening) :]


def l_sa_check(template: str, literal: str, is_standalone: bool) -> bool:
    """Say whether the tag after `literal` is the first thing on its line."""
    return (is_standalone or "\n" in literal) and not literal.rpartition("\n")[2].strip()


def r_sa_check(template: str, tag_type: str, is_standalone: bool) -> bool:
    """Say whether a tag that is first on its line, and that `template` follows, takes the whole line."""
    return is_standalone and tag_type not in INLINE_TAGS and not template.partition("\n")[0].strip()
