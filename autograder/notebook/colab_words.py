"""A text cell as its Colab copy words it. The kit writes that, and grading recognizes it."""

import re
from functools import lru_cache

from course.colab import menus

# Colab may show what is inside the tag, so the copy has it in a cell of its own.
FOLD = re.compile(
    r"(?is)<details\b[^>]*>\s*(?:<summary\b[^>]*>(?P<title>.*?)</summary>)?(?P<body>.*?)</details>"
)
# A notebook there has no folder around it, and a link to a heading leads nowhere.
_LINK = re.compile(
    r"(?<!!)\[((?:[^\[\]\n]|\[[^\[\]\n]*\])+)\]"
    r"\((?!<?\w+:)(?:#[^)\n]*|[^)\n]*\.(?:ipynb|md|html)(?:#[^)\n]*)?>?)\)"
)
_ONLY_LINKS = re.compile(rf"(?m)^{_LINK.pattern}(?: · {_LINK.pattern})+ *$\n*")
_COMMENT = re.compile(r"(?ms)^<!--.*?--> *$")
_FENCED = re.compile(r"(?ms)(^```.*?^``` *$)")
_DOWNLOAD = f"download the notebook with **{menus.DOWNLOAD}**"
_PHRASES = menus.IN_COLAB | {
    "at the very end, and save.": f"at the very end, and {_DOWNLOAD}.",
    "Then save again,": f"Then {_DOWNLOAD},",
    "press **B** for a new one": "press **+ Code** or **+ Text** for a new one",
    "in the same folder as this notebook.": (
        "and upload it with the folder icon on the left. Colab forgets uploads after a while, so "
        "keep your own copy, and hand that in with the notebook."
    ),
    " once you have it, or back to all units.": " once you have it.",
    " once you have it, or go back to all units.": " once you have it.",
    "Your progress is kept,": "Your progress is kept until Colab resets,",
}


@lru_cache(maxsize=512)
def in_colab_words(text: str) -> str:
    """Return Markdown without its folded parts, its links to other files, or JupyterLab's menus."""
    parts = _FENCED.split(FOLD.sub("", text))
    parts[::2] = map(_reworded, parts[::2])
    reworded = "".join(parts)
    if reworded == text:
        return text
    # An empty cell could not be told from a student's own.
    return re.sub(r"\n{3,}", "\n\n", reworded).strip() or "&nbsp;"


def _reworded(prose: str) -> str:
    prose = _LINK.sub(r"\1", _ONLY_LINKS.sub("", _COMMENT.sub("", prose)))
    for phrase, in_colab in _PHRASES.items():
        prose = prose.replace(phrase, in_colab)
    return prose
