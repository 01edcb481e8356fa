"""Whether an answer that is not right may have been right on another version of pandas.

Colab has pandas 2, and the grader usually 3. An error tells for itself: see `course.versions`.
Code that runs on both with different results gives no sign, so that is read from its text.
"""

import ast
import re
from collections.abc import Iterator, Sequence

from autograder.grade.flow import Flow, Step
from autograder.grade.run import Tested
from course.names import names_in, statements

_LOOKUPS = ("KeyError", "AttributeError", "NameError", "PatsyError")
_SELECTORS = ("loc", "iloc", "at", "iat")
# What one version assumes and the other does not: the code that meets it, and what other code
# or error must be there too for it to matter.
_ASSUMED = (
    (
        r"""dtypes?\b.*[=!]=.{0,12}\b(?:object_?|O|str)\b|is_object_dtype""",
        "",
        "the type of a text column, which is `object` in one version and `str` in the other",
    ),
    (
        r"""\.replace\(.*(?:["']|True|False)[^"']*[:,\[] *-?\d""",
        "",
        "whether `replace` turns a column into one of numbers",
    ),
    (r"astype\(['\"]?str", r"isna|notna|isnull|dropna|nan", "what `astype(str)` makes of a gap"),
    (
        r"(?i)(?:date|time).*(?:(?:astype|view)\(.{0,4}int)|to_numeric\(.*(?:date|time)",
        "",
        "a date as a number, which counts nanoseconds in one version and not in the other",
    ),
    (
        r"\.(?:groupby|pivot_table)\((?!.*observed)",
        r"\bcut\(|Categorical|['\"]category['\"]",
        "whether a category with no rows makes a group",
    ),
    (r"\.groupby\(.*\)\.apply\(", "|".join(_LOOKUPS), "whether `apply` keeps the grouping column"),
    (
        r"\.(?:agg|aggregate|apply|transform)\(.*\.(?:std|var)\b(?!\()",
        "",
        "whether `agg(np.std)` divides by n or by n - 1",
    ),
    (r"\.stack\(\)|\.pct_change\(", "", "what `stack` and `pct_change` do with gaps"),
)


def stopped_by_version(tested: Tested, flow: Flow) -> str:
    """Return the cause of an error that kept this answer from its value, if it is the version."""
    for step in _up_to(tested, flow):
        if step.done.other_version and _left_undone(step, tested):
            return step.done.other_version
    return tested.other_version


def altered_by_version(tested: Tested, flow: Flow) -> str:
    """Return something that this answer draws on, and that gives other values on the other one."""
    own, steps = tested.sources.steps, _up_to(tested, flow)
    code, tables = "\n".join(step.cell.source for step in steps), _tables_used(own)
    if any(_is_a_typo(step, code) for step in own):
        return ""
    for step, line, table, is_chained in _through_a_selection(steps):
        # Of a function's own names it is not known which are tables.
        if table in tables or (is_chained and step in own and table not in flow.current):
            return f"whether `{line}` changes `{table}`"
    code = "\n".join([code, *(step.done.error for step in own)])
    assumed = (said for step in own if not step.cell.is_set_up for said in _assumed(step, code))
    return next(assumed, "")


def fails_anywhere(tested: Tested, flow: Flow) -> bool:
    """Say whether it stopped on a slip of the pen. A missing attribute may be a version's."""
    code = "\n".join(step.cell.source for step in _up_to(tested, flow))
    own = (step for step in tested.sources.steps if step.done.error != "AttributeError")
    return any(_is_a_typo(step, code) for step in own)


def _up_to(tested: Tested, flow: Flow) -> list[Step]:
    """A cell that fails to change a table leaves no trace in it, so every earlier one counts."""
    own, steps = set(tested.sources.steps), list(flow.steps.values())
    last = max((place for place, step in enumerate(steps) if step in own), default=-1)
    return list(dict.fromkeys([*steps[: last + 1], *tested.sources.steps]))


def _tables_used(steps: Sequence[Step]) -> set[str]:
    return {name for step in steps if not step.cell.is_set_up for name in step.done.tables}


def _left_undone(step: Step, tested: Tested) -> bool:
    """An error in a line that only shows something, below the answer's own, has cost nothing."""
    code = statements(step.cell.source.lstrip("\n"))  # as IPython numbers its lines
    names = names_in(*(each for each in code if (each.end_lineno or 0) >= step.done.error_line))
    if step not in (own := tested.sources.steps):
        return not names.alters.isdisjoint(_tables_used(own))
    return bool(names.binds | names.alters)


def _assumed(step: Step, all_code: str) -> Iterator[str]:
    lines = [line[:300] for line in step.cell.source.splitlines()[:500]]
    for pattern, beside, said in _ASSUMED:
        if any(re.search(pattern, line) for line in lines) and re.search(beside, all_code):
            yield said


def _is_a_typo(step: Step, all_code: str) -> bool:
    """Say whether it failed on its syntax, or on a name that is written nowhere else."""
    text = step.done.error_text if step.done.error in _LOOKUPS else ""
    wanted = re.findall(r"'(\w+)'", text)[-1:]
    once = any(len(re.findall(rf"\b{name}\b", all_code)) == 1 for name in wanted)
    return once or step.done.error == "SyntaxError"


def _through_a_selection(steps: Sequence[Step]) -> Iterator[tuple[Step, str, str, bool]]:
    """Find writes into a column or slice, which reach its table in pandas 2 alone.

    Yield the line, the table's name, and whether the line itself makes the selection.
    """
    views: dict[str, str] = {}
    code = ((step, each) for step in steps for each in statements(step.cell.source))
    for step, node in ((step, inner) for step, each in code for inner in ast.walk(each)):
        if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name):
            views[node.targets[0].id] = _table_behind(node.value)
        for written in _written_into(node):
            name = written.id if isinstance(written, ast.Name) else ""
            if table := views.get(name) or _table_behind(written):
                line = ast.unparse(node).partition("\n")[0].replace("`", "'")[:80]
                yield step, line, table, not name


def _written_into(node: ast.AST) -> Iterator[ast.expr]:
    match node:
        case ast.Assign(targets=targets):
            yield from (_indexed(each) for each in targets if isinstance(each, ast.Subscript))
        case ast.AugAssign(target=ast.Subscript() as target):
            yield _indexed(target)
        case ast.AugAssign(target=ast.Name() as name):
            yield name
        case ast.Call(func=ast.Attribute(value=owner), keywords=keywords):
            yield from (owner for each in keywords if each.arg == "inplace")


def _indexed(node: ast.Subscript) -> ast.expr:
    """Return `a` of `a[...]` and of `a.loc[...]`."""
    owner = node.value
    return owner.value if isinstance(owner, ast.Attribute) and owner.attr in _SELECTORS else owner


def _table_behind(node: ast.expr) -> str:
    """Return the name of which this is a column or a slice. Rows picked by a test are a copy."""
    match node:
        case ast.Attribute(value=ast.Name(id=name)):
            return name
        case ast.Subscript(
            slice=ast.Constant(str()) | ast.Slice() | ast.Tuple([ast.Slice(), _])
        ) if isinstance(owner := _indexed(node), ast.Name):
            return owner.id
        case ast.Subscript(value=ast.Name(id=name), slice=ast.Name()):
            return name  # a column's name, perhaps
    return ""
