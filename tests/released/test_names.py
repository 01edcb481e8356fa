"""What stored notebooks and configurations call keeps its name and its parameters."""

import inspect
from pathlib import Path

from autograder import hidden, plugin
from course import check, data, figures, sample


def public(prefix, module):
    for name, thing in sorted(vars(module).items()):
        origin = getattr(thing, "__module__", getattr(thing, "__name__", module.__name__))
        if name.startswith("_") or not str(origin).startswith(("autograder", "course")):
            continue
        if not inspect.ismodule(thing):
            yield f"{prefix}.{name}", thing
        elif thing.__name__.startswith(hidden.mistakes.__name__) and "common." not in f"{prefix}.":
            yield from public(f"{prefix}.{name}", thing) if prefix.count(".") < 2 else ()


def parameters(thing):
    found = inspect.signature(thing).parameters.values() if callable(thing) else ()
    stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.KEYWORD_ONLY: ":"}
    found = [p for p in found if p.kind is not p.VAR_KEYWORD]
    return [f"{stars.get(p.kind, '')}{p.name}{'=' * (p.default is not p.empty)}" for p in found]


def today():
    modules = {"hidden": hidden, "plugin": plugin, "check": check, "data": data}
    modules |= {"sample": sample, "figures": figures}
    return {name: parameters(thing) for pair in modules.items() for name, thing in public(*pair)}


def test_every_released_name_still_takes_its_arguments():
    now = today()
    for line in Path(__file__).with_name("names.txt").read_text("utf-8").splitlines():
        name, *then = line.split()
        by_place = [each for each in then if not each.startswith(":")]
        assert now[name][: len(by_place)] == by_place, name
        assert set(then) <= set(now[name]), name
        assert all(each.endswith("=") for each in set(now[name]) - set(then)), name
