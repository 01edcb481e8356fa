"""Fill in a template."""

import re
from collections.abc import Callable
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from autograder.pages import markup


def number(value: float) -> str:
    """Write points as people do: 2, 1.5, 0.33."""
    return f"{round(value, 2) + 0:g}"


def percent(share: float) -> str:
    return f"{share:.0%}"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def mistake(name: str) -> str:
    """Write a name such as "wrong-sign" in words."""
    return name.replace("-", " ") if re.fullmatch(r"[a-z]+(-[a-z]+)+", name) else name


def counted(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"


FILTERS: dict[str, Callable[..., object]] = {
    "capital": capital,
    "code": markup.code_html,
    "comment": markup.comment_html,
    "counted": counted,
    "mistake": mistake,
    "note": markup.note_html,
    "number": number,
    "percent": percent,
    "phrase": markup.phrase_html,
    "prompt": markup.prompt_html,
    "table": markup.table_html,
    "typed": markup.typed_html,
}


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("autograder.pages"),
        autoescape=True,
        auto_reload=False,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(FILTERS)
    return templates


def compile_ahead(*templates: str) -> None:
    for template in templates:
        _templates().get_template(template)


def render(template: str, **values: object) -> str:
    return markup.encodable(_templates().get_template(template).render(values))
