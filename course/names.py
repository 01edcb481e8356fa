"""Which names a piece of code reads, binds and alters, as far as its syntax tells."""

import ast
import re
import threading
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache

MAX_PARSED = 100_000  # characters of one cell
_FILE_NAME = "<a cell>"
_MAGIC = re.compile(r"(?m)^([ \t]*)(?:%time +|([%!].*))")
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_NAMELESS_SCOPES = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_PARSER = threading.Lock()  # in Python 3.11, two threads that parse at once can fail
warnings.filterwarnings("ignore", module=_FILE_NAME)


@dataclass(frozen=True)
class Names:
    reads: frozenset[str] = frozenset()  # in the bodies of its functions too
    binds: frozenset[str] = frozenset()
    imports: frozenset[str] = frozenset()  # among those that it binds
    alters: frozenset[str] = frozenset()  # in place, as `a[0] = 1` does and `a.append(1)` may


@lru_cache(maxsize=512)
def statements(code: str) -> tuple[ast.stmt, ...]:
    """Parse a cell. Of one that is not valid Python, keep what each line meant to define."""
    python = _MAGIC.sub(lambda magic: magic[1] + "pass" * bool(magic[2]), code[:MAX_PARSED])
    if (whole := _parsed(python)) is not None:
        return whole
    return tuple(each for line in python.splitlines() for each in _parsed(_head(line)) or ())


@lru_cache(maxsize=512)
def names_of(code: str) -> Names:
    return names_in(*statements(code))


def names_in(*nodes: ast.AST) -> Names:
    reads, binds, imports, alters = set[str](), set[str](), set[str](), set[str]()
    for node in _outside_scopes(nodes):
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                reads.add(name)
            case ast.Name(id=name):
                binds.add(name)
            case ast.AugAssign(target=ast.Name(id=name)):
                reads.add(name)
            case ast.alias(name=name, asname=alias):
                imports.add(alias or name.partition(".")[0])
            case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                alters.update(_owner(node))
            case ast.Expr(value=ast.Call(func=ast.Attribute() as method)):
                alters.update(_owner(method))
        if isinstance(node, _SCOPES):
            binds.add(node.name)
        if isinstance(node, (*_SCOPES, *_NAMELESS_SCOPES)):
            reads |= _free_in(node)
    return Names(*map(frozenset, (reads, binds | imports, imports, alters)))


def surely_altered(code: str) -> frozenset[str]:
    """Return the names that it alters by more than a call such as `table.head()`."""
    return names_in(*filter(_changes_surely, statements(code))).alters


def calls_in(code: str) -> Iterator[tuple[str, ast.Call]]:
    """Yield each call, with what is called: "check.number" or "print"."""
    for node in (inner for statement in statements(code) for inner in ast.walk(statement)):
        match node:
            case ast.Call(func=ast.Name(id=name)):
                yield name, node
            case ast.Call(func=ast.Attribute(value=ast.Name(id=of) | ast.Attribute(attr=of)) as f):
                yield f"{of}.{f.attr}", node


def misspelling(name: str, others: Iterable[str]) -> str:
    """Return the one name among the others that is very like this one, or ""."""
    lowered = {each.lower(): each for each in others}
    alike = get_close_matches(name.lower(), lowered, 2, 0.8)
    return lowered[alike[0]] if len(alike) == 1 else ""


def line_changing(code: str, name: str) -> str:
    """Return the line that most likely gave the name another value, for showing to its author."""
    found = [(each, names_in(each)) for each in statements(code)]
    binding = (each for each, names in found if name in names.binds)
    altering = (each for each, names in found if name in names.alters)
    likely = next(binding, None) or max(altering, key=_changes_surely, default=None)
    lines = code.splitlines()[likely.lineno - 1 :] if likely and likely.lineno > 1 else [code]
    line = "\n".join(lines).strip().partition("\n")[0].replace("`", "'")
    return line if len(line) <= 80 else f"{line[:79]}…"


def _changes_surely(statement: ast.stmt) -> bool:
    keywords = (node.arg for node in ast.walk(statement) if isinstance(node, ast.keyword))
    return not isinstance(statement, ast.Expr) or "inplace" in keywords


def _parsed(python: str) -> tuple[ast.stmt, ...] | None:
    try:
        with _PARSER:
            return tuple(ast.parse(python, _FILE_NAME).body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _head(line: str) -> str:
    if line.startswith("def "):
        return line.partition("(")[0] + "(): pass"
    target, equals, rest = line.partition("=")
    return f"{target}= 0" if equals and not rest.startswith("=") else ""


def _outside_scopes(nodes: tuple[ast.AST, ...]) -> Iterator[ast.AST]:
    waiting = list(nodes)
    while waiting:
        yield (node := waiting.pop())
        if not isinstance(node, (*_SCOPES, *_NAMELESS_SCOPES)):
            waiting += ast.iter_child_nodes(node)


def _free_in(scope: ast.AST) -> set[str]:
    nodes = list(ast.walk(scope))
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {name.id for name in names if not isinstance(name.ctx, ast.Load)}
    return {name.id for name in names} - own


def _owner(node: ast.AST) -> list[str]:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []
