"""Links to lectures, which the first release named UNIT.ipynb and later ones lecture-UNIT.ipynb."""

import re
from collections.abc import Collection

from autograder.store.shipped import LECTURE_PREFIX

# From an assignment or the start page, or from the lecture beside it.
_LINK = re.compile(rf"(lectures/|\]\()({LECTURE_PREFIX})?([\w-]+)(?=\.ipynb)")


def with_plain_links(text: str, units: Collection[str] | None = None) -> str:
    """Link to these units' lectures, or to all, under the first release's names."""
    return _LINK.sub(lambda m: m[1] + m[3] if units is None or m[3] in units else m[0], text)


def plainly_linked(text: str) -> set[str]:
    """Return the units whose lectures the text links to under the first release's names."""
    return {link[3] for link in _LINK.finditer(text) if not link[2]}
