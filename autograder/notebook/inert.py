"""Make a student's prose safe to show: formgrader puts Markdown into its page as it is."""

import base64
import hashlib
import re
from dataclasses import replace

from autograder.notebook.cell import Cell

# Tags, links, images, and the MathJax commands that reach the page or build such commands.
_ACTIVE = re.compile(
    r"<[^\s\d=]|\][(:]|`{3}|~{3}"
    r"|\\(?:href|style|class|cssId|unicode|require|mmlToken|bbox|[gex]?def|let|(?:re)?new[a-z])"
)
_ADDRESS = r"(?:attachment:([^\"'()\n]{1,200})|data:image/[\w+]{1,9};base64,([\w+/=]+))"
_PASTED = re.compile(
    rf"!\[[^\]\n]{{0,200}}\]\({_ADDRESS}\)|<img [^<>]{{0,200}}?{_ADDRESS}[^<>]{{0,200}}>"
)
_SIGNATURES = {
    b"\x89PNG\r\n\x1a\n": "image/png",
    b"\xff\xd8\xff": "image/jpeg",
    b"GIF8": "image/gif",
    b"RIFF": "image/webp",
}


def picture_type(content: bytes) -> str:
    """Return the MIME type of a picture that can run no script, or ""."""
    return next((mime for start, mime in _SIGNATURES.items() if content.startswith(start)), "")


def with_pictures_apart(cell: Cell) -> Cell:
    """Name each pasted picture by its content, in the text and among the cell's pictures."""
    pictures = {}

    def set_apart(pasted: re.Match[str]) -> str:
        name, inline = (pasted[n] or pasted[n + 2] or "" for n in (1, 2))
        forms = cell.pictures.get(name) or cell.pictures.get(name.replace("%20", " "))
        stored = next(iter(forms.values()), "") if isinstance(forms, dict) else inline
        # Decoding skips whatever is not base64, such as the brackets around a list of lines.
        text = re.sub(r"\\n|[^A-Za-z0-9+/]", "", str(stored))
        content = base64.b64decode(text[: len(text) - (len(text) % 4 == 1)] + "==")
        version = hashlib.sha256(content).hexdigest()[:8]
        if mime := picture_type(content):
            pictures[version] = {mime: base64.b64encode(content).decode()}
        return f"(picture {version}{'' if mime else ', which cannot be shown here'})"

    source = cell.source if cell.is_code else _PASTED.sub(set_apart, cell.source)
    return replace(cell, source=source, pictures=pictures)


def inert(cell: Cell) -> Cell:
    """Return the cell with any text that could act inside a code fence, and then its pictures."""
    if cell.is_code:
        return cell
    text = cell.source
    if cell.kind != "markdown" or _ACTIVE.search(text):
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        text = f"{fence}\n{text}\n{fence}"
    return replace(cell, kind="markdown", source=text + _links(cell))


def as_typed(cell: Cell) -> str:
    """Return an inert cell's text without the links to its pictures."""
    return cell.source.removesuffix(_links(cell))


def unfenced(cell: Cell) -> str:
    """Return an inert cell's text without its fence too, for a page that makes it safe itself."""
    text = as_typed(cell)
    fenced = None if cell.is_code else re.fullmatch(r"(`{3,})\n(.*)\n\1", text, re.DOTALL)
    return fenced[2] if fenced else text


def _links(cell: Cell) -> str:
    return "".join(f"\n\n![A pasted picture](attachment:{name})" for name in sorted(cell.pictures))
