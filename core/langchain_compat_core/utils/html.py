"""Finding the links on a page."""

from __future__ import annotations

import logging
import re
from collections.abc import Sequence
from urllib.parse import urljoin, urlparse

PREFIXES_TO_IGNORE = ("javascript:", "mailto:", "#")
SUFFIXES_TO_IGNORE = (
    *(".css", ".js", ".ico", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".csv"),
    *(".bz2", ".zip", ".epub", ".webp", ".pdf", ".docx", ".xlsx", ".pptx", ".pptm"),
)
_LINK_END = "[#'\"]"
PREFIXES_TO_IGNORE_REGEX = f"(?!{'|'.join(map(re.escape, PREFIXES_TO_IGNORE))})"
SUFFIXES_TO_IGNORE_REGEX = f"(?!(?:{'|'.join(map(re.escape, SUFFIXES_TO_IGNORE))}){_LINK_END})"
DEFAULT_LINK_REGEX = f"href=['\"]{PREFIXES_TO_IGNORE_REGEX}((?:{SUFFIXES_TO_IGNORE_REGEX}.)*?){_LINK_END}"


def find_all_links(raw_html: str, *, pattern: str | re.Pattern[str] | None = None) -> list[str]:
    """Return each link to another page once, in the order of the page."""
    return list(dict.fromkeys(re.findall(pattern or DEFAULT_LINK_REGEX, raw_html)))


def extract_sub_links(
    raw_html: str,
    url: str,
    *,
    base_url: str | None = None,
    pattern: str | re.Pattern[str] | None = None,
    prevent_outside: bool = True,
    exclude_prefixes: Sequence[str] = (),
    continue_on_failure: bool = False,
) -> list[str]:
    """Return the links of the page at `url` as absolute addresses; by default, only those under `base_url`."""
    base = url if base_url is None else base_url
    host = urlparse(base).netloc
    found = []
    for link in find_all_links(raw_html, pattern=pattern):
        try:
            address = urljoin(url, link)
            is_inside = address.startswith(base) and urlparse(address).netloc == host
        except ValueError as error:
            if not continue_on_failure:
                raise
            logging.getLogger(__name__).warning("Unable to load link %s: %s", link, error)
            continue
        if (is_inside or not prevent_outside) and not address.startswith(tuple(exclude_prefixes)):
            found.append(address)
    return list(dict.fromkeys(found))
