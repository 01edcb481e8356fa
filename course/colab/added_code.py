"""The code that a Colab copy adds to a notebook: how it is written, and how it is taken out again.

It is known by its text alone, since Colab may drop a cell's metadata and lets any cell be edited.
Handed-in notebooks hold these lines, so one that is changed here must still be recognized.
"""

import base64
import re
from collections.abc import Iterable

# Few enough lines to scroll past, and each short enough for an editor to lay out.
_WIDTH = 2000
_PACKED = "~course~"  # begins each line of packed files
_OPENING = '''\
def _bring_the_course(packed):
    import base64, io, lzma, runpy, tempfile, zipfile
    _course_folder = tempfile.mkdtemp(prefix="regression-course-")
    for _course_part in packed.replace("~course~", "").split("&"):
        _course_zip = lzma.decompress(base64.b64decode(_course_part))
        zipfile.ZipFile(io.BytesIO(_course_zip)).extractall(_course_folder)
    runpy.run_path(f"{_course_folder}/course/colab/arrival.py", run_name="__main__")

# If this cell stops with an error, it has been changed. Paste it in again from a fresh copy.
_bring_the_course("""'''
_CLOSING = '""")  # the end of the packed course'
_FOLD_IMPORTS = "import base64 as _course_base64, IPython.display as _course_display"
_FOLD = '_course_display.HTML(_course_base64.b64decode("{}").decode())'

_BASE64 = "[A-Za-z0-9+/=&]"
_FIXED = [line.strip() for line in (*_OPENING.splitlines(), _CLOSING, _FOLD_IMPORTS) if line]
_ADDED = re.compile(
    "|".join(
        [
            *map(re.escape, _FIXED),
            f"{_BASE64}*".join(map(re.escape, _FOLD.split("{}"))),
            f"{_PACKED}{_BASE64}*",
            f"(?<!{_BASE64}){_BASE64}{{200,}}",  # the rest of a line that was typed into
            r"#\s?@(?:title|markdown)\b.*",
        ]
    )
)
_SIGNS = (_PACKED, "_bring_the_course(", _CLOSING, "_course_base64")
_TITLE = re.compile(r'\A# ?@title\b ?(.{0,200}?)(?: ?\{ ?display-mode: ?"\w+" ?\})?$(\n?)', re.M)


def first_cell(title: str, advice: str, parts: Iterable[bytes]) -> str:
    """Return the cell that unpacks these parts, which are zips compressed as a whole with xz."""
    text = "&".join(base64.b64encode(part).decode() for part in parts)
    lines = (_PACKED + text[start : start + _WIDTH] for start in range(0, len(text), _WIDTH))
    return "\n".join([f"#@title {title}", f"#@markdown {advice}", _OPENING, *lines, _CLOSING])


def fold_cell(title: str, page: str) -> str:
    """Return a cell that shows this HTML, and whose code gives none of it away."""
    shown = _FOLD.format(base64.b64encode(page.encode()).decode())
    return f"#@title {title}\n{_FOLD_IMPORTS}\n{shown}"


def titled(code: str) -> str:
    """Make an opening comment the title that Colab shows in place of hidden code."""
    return re.sub(r"\A# ", "#@title ", code)


def has_added_code(source: str) -> bool:
    return any(sign in source for sign in _SIGNS)


def without_added_code(source: str) -> str:
    """Return a cell as it would be outside Colab. Whatever else was typed into it stays."""
    if not has_added_code(source):
        # Colab itself adds an empty title to a cell whose code a student hides.
        return _TITLE.sub(lambda title: f"# {title[1]}{title[2]}" if title[1] else "", source)
    lines = ((line, _ADDED.sub("", line)) for line in source.splitlines())
    return "\n".join(left for line, left in lines if left.strip() or left == line).strip("\n")
