"""List the parts of pandas' and NumPy's interfaces that only one of two Pythons has.

    python tests/colab/interfaces.py .venv/colab/bin/python > course/versions/only_in_one.txt

Without an argument it lists all that this Python has.
"""

import ast
import inspect
import subprocess
import sys
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

ALIASES = "A AS Y YS YE Q QS QE M MS ME SM SME BM BME BQ BQE BA BY BYE W D B H T S L U N min ms"
MOST_POSITIONS = 8
WARNINGS = ("FutureWarning", "DeprecationWarning")


def owners():
    days = pd.to_datetime(["2021-01-01"])
    table = pd.DataFrame({"x": [1.0], "text": ["a"], "day": days}, index=days)
    kinds = table.text.astype("category")
    for rows in (table, table.x):
        yield from (rows, rows.groupby(kinds), rows.rolling(1), rows.resample("D"))
    yield from (pd, pd.api.types, np, np.linalg, np.random, np.ones(1), np.float64(1))
    yield from (table.columns, pd.RangeIndex(1), days, days[0], days[0] - days[0], kinds.array)
    yield from (table.text.str, table.day.dt, kinds.cat)


def entries():
    for owner in owners():
        is_module = inspect.ismodule(owner)
        kind = owner if is_module else type(owner)
        for name in (name for name in dir(kind) if not name.startswith("_")):
            with suppress(AttributeError):
                member = getattr(kind, name)
                yield f"{kind.__name__}.{name}"
                if inspect.isfunction(member) and not kind.__name__.startswith("numpy"):
                    yield from (f"{kind.__name__}:{each}" for each in ways_to_call(name, member))
    for alias in {*ALIASES.split(), *ALIASES.lower().split()}:
        with suppress(ValueError):
            pd.tseries.frequencies.to_offset(alias)
            yield f"frequency:{alias}"
    yield from (f"option:{name}" for name in pd._config.config._registered_options)


def ways_to_call(name, function):
    parameters = inspect.signature(function).parameters.values()
    named = [p for p in parameters if p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
    yield from (f"{name}({each.name}=)" for each in named)
    count = sum(each.kind is not each.KEYWORD_ONLY for each in named)
    yield from (f"{name}({n})" for n in range(1, min(count, MOST_POSITIONS) + 1))


def checks():
    """Yield the words of pandas' errors, and the functions that warn of a coming change."""
    for path in (Path(pd.__file__).parent / "core").rglob("*.py"):
        functions = (
            n for n in ast.walk(ast.parse(path.read_bytes())) if type(n) is ast.FunctionDef
        )
        for function in functions:
            for node in ast.walk(function):
                if isinstance(node, ast.Name) and node.id in WARNINGS:
                    yield f"warns:{path.stem}.{function.name}"
                elif isinstance(node, ast.Raise) or is_message(node):
                    texts = (n.value for n in ast.walk(node) if isinstance(n, ast.Constant))
                    words = max((t for t in texts if isinstance(t, str)), key=len, default="")
                    if len(words := words.strip().partition("\n")[0][:30].strip()) >= 15:
                        yield f"says:{words}"


def is_message(node):
    return isinstance(node, ast.Assign) and "msg" in getattr(node.targets[0], "id", "")


def only_in_one(python):
    here, there = (
        set(subprocess.check_output([each, __file__], text=True).splitlines())
        for each in (sys.executable, python)
    )
    different = here ^ there

    def listed(entry):
        """An error names a function without its class. One that has gone needs no more lines."""
        owner, _, call = entry.partition(":")
        if "(" not in call or owner == "says":
            return entry
        return "" if f"{owner}.{call.partition('(')[0]}" in different else call

    return sorted(set(map(listed, different)) - {""})


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print("\n".join(only_in_one(sys.argv[1]) if sys.argv[1:] else {*entries(), *checks()}))
