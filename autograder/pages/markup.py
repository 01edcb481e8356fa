"""Turn Markdown, mathematics and code into HTML that runs nothing and loads nothing."""

import html
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import tostring

import nh3
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

LONGEST_FORMULA = 1000
# Macros can grow without bound as they expand.
_DEFINES_MACRO = re.compile(r"\\(\w*def|\w*command|\w*environment|let|Declare\w*)(?![a-zA-Z])")
_PROSE_TAGS = (
    "p br hr em strong b i s sub sup code pre blockquote ul ol li h1 h2 h3 h4 h5 h6 "
    "table thead tbody tr th td div span"
)
_MATH_TAGS = (
    "math mrow mi mn mo mtext mspace msub msup msubsup mfrac msqrt mroot mover munder "
    "munderover mtable mtr mtd mstyle"
)
_MATH_ATTRIBUTES = (
    "alttext display displaystyle mathvariant stretchy accent fence form linethickness"
)
# With no link, image or style among them, nothing can be fetched or laid over the page.
_CLEANER = nh3.Cleaner(
    tags={*_PROSE_TAGS.split(), *_MATH_TAGS.split()},
    attributes={"ol": {"start"}}
    | {tag: set(_MATH_ATTRIBUTES.split()) for tag in _MATH_TAGS.split()},
)
_LECTURE_CLEANER = nh3.Cleaner(
    tags={*_PROSE_TAGS.split(), *_MATH_TAGS.split(), "caption", "details", "summary", "menclose"},
    attributes={"ol": {"start"}, "mtd": {"columnalign"}, "mspace": {"width"}}
    | {"mo": {"stretchy", "accent", "fence", "form", "minsize", "maxsize"}, "math": {"display"}}
    | {"mi": {"mathvariant"}, "th": {"colspan", "rowspan"}, "td": {"colspan", "rowspan"}},
)
_TABLE_CLEANER = nh3.Cleaner(
    tags={"table", "caption", "thead", "tbody", "tr", "th", "td"},
    attributes={"th": {"colspan", "rowspan"}, "td": {"colspan", "rowspan"}},
)
_LEXER = PythonLexer()
_FORMATTER = HtmlFormatter(nowrap=True)


def _mathml(latex: str, options: Mapping[str, Any]) -> str:
    """Return MathML, which browsers set without a script, or else the formula as it was typed."""
    as_typed = f"<code>{escape(latex)}</code>"
    if len(latex) > LONGEST_FORMULA or _DEFINES_MACRO.search(latex):
        return as_typed
    try:
        formula = convert_to_element(
            latex, display="block" if options["display_mode"] else "inline"
        )
    except Exception:  # the converter has no common base class for its errors
        return as_typed
    # The library's own `convert` unescapes the finished markup, which lets \text{<b>} out as HTML.
    for element in formula.iter():
        element.text = html.unescape(element.text or "")
    formula.set("alttext", latex)
    return tostring(formula, encoding="unicode")


def _parser(*, reads_html: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": reads_html}).enable(["table", "strikethrough"])
    return parser.use(
        dollarmath_plugin,
        renderer=_mathml,
        double_inline=True,
        allow_digits=False,
        allow_labels=False,
    )


_PROMPTS = _parser(reads_html=True)
_TYPED = _parser(reads_html=False).disable(["link", "image", "autolink", "reference"])
_COMMENTS = _parser(reads_html=False).disable(["link", "image", "autolink", "reference"])
_COMMENTS.options["breaks"] = True


def _rendered(parser: MarkdownIt, text: str) -> Markup:
    return Markup(_CLEANER.clean(encodable(parser.render(text))))


def encodable(text: str) -> str:
    """Replace half a surrogate pair, which JSON can hold and no UTF-8 file can."""
    return text.encode("utf-8", "replace").decode("utf-8")


@lru_cache(maxsize=256)
def prompt_html(text: str) -> Markup:
    """Render the course's own Markdown. A link is left as its words."""
    return _rendered(_PROMPTS, text)


def lecture_html(text: str, *, markdown: bool = True) -> Markup:
    """Render a lecture's Markdown, or clean its HTML output. Folded answers stay folded."""
    return Markup(_LECTURE_CLEANER.clean(_PROMPTS.render(text) if markdown else text))


def table_html(html: str) -> Markup:
    """Keep only the tables and the words of an output that a student saved."""
    return Markup(_TABLE_CLEANER.clean(encodable(html)))


def typed_html(text: str) -> Markup:
    """Render a student's Markdown. HTML, links and images stay as they were typed."""
    return _rendered(_TYPED, text)


@lru_cache(maxsize=256)
def comment_html(text: str) -> Markup:
    """Render an instructor's comment, keeping its line breaks."""
    return _rendered(_COMMENTS, text)


@lru_cache(maxsize=256)
def phrase_html(text: str) -> Markup:
    """Render one line of Markdown, such as a rubric's item, with no paragraph around it."""
    return Markup(_CLEANER.clean(encodable(_TYPED.renderInline(text))))


def note_html(text: str) -> Markup:
    """Render plain text in which `backticks` mark code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


@lru_cache(maxsize=1024)
def code_html(code: str) -> Markup:
    return Markup(highlight(code, _LEXER, _FORMATTER).rstrip("\n"))
