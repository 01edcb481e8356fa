"""One word for one thing. import-linter checks the layers themselves."""

import ast
import importlib
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCES = [path for top in ("autograder", "course") for path in (ROOT / top).rglob("*.py")]


def repeated(names):
    return [name for name, count in Counter(names).items() if count > 1]


def test_no_two_classes_share_a_name():
    trees = (ast.parse(path.read_bytes()) for path in SOURCES)
    classes = (node for tree in trees for node in tree.body if isinstance(node, ast.ClassDef))
    assert repeated(node.name for node in classes) == []


def test_no_two_modules_share_a_name():
    # A unit's figures and its mistakes are both called after the unit.
    modules = (p.stem for p in SOURCES if p.stem != "__init__" and p.parent.name != "figures")
    assert repeated(modules) == []


def test_each_folder_of_tests_is_named_for_a_layer():
    layers = {path.parent.name for path in SOURCES if path.name == "__init__.py"}
    tested = {path.parent.name for path in ROOT.glob("tests/*/test_*.py")}
    assert tested - layers == {"released"}


def test_every_module_imports():
    """Commands import late, so this is what shows a name that a library or a system lacks."""
    for path in SOURCES:
        parts = path.relative_to(ROOT).with_suffix("").parts
        name = ".".join(parts).removesuffix(".__init__")
        assert importlib.import_module(name).__name__ == name
