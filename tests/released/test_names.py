"""What stored notebooks and configurations call keeps its name and its parameters."""

import inspect
from pathlib import Path

from pytest import approx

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


def test_the_helpers_that_are_no_longer_public_give_what_they_gave():
    x, y = [1, 2, 3, 4], [2, 7, 4, 13]
    assert hidden.rss_of_line(1, 2, x, y) == approx(30)
    assert hidden.z_scores([2, 2, 2, 10]) == approx([-0.5, -0.5, -0.5, 1.5])
    assert hidden.interval_for_mean(x, y, 4)[0] == approx([-1.470273, 23.47027])
    assert hidden.interval_for_new(x, y, 4)[0] == approx([-8.433516, 30.43352])
    assert hidden.leverages(x) == approx([0.7, 0.3, 0.3, 0.7])
    assert hidden.cooks_distances(x, y)[-1] == approx(1.296296)
    assert hidden.f_statistic([[1]] * 4, [[1, each] for each in x], y) == approx(3.75)
