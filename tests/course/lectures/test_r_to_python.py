"""Every Python call in the table from R to Python runs, in the order given."""

import re
from pathlib import Path

import matplotlib.pyplot as plt

from course import data

PAGE = Path(__file__).parents[3] / "notebooks" / "r-to-python.md"


def test_the_python_column_runs():
    page = PAGE.read_text(encoding="utf-8")
    rows = re.findall(r"^\| (\d+) \|.*\|(.*)\|$", page, re.MULTILINE)
    assert {int(unit) for unit, _ in rows} == set(range(1, 13))

    d = data.elephants()
    names = {"d": d, "x": d["Height"], "y": d["Mass"], "n": len(d)}
    names |= {"readings": data.air_readings(), "wind": data.wind()}
    names |= {"birds": data.penguins(), "anes": data.election(), "hie": data.visits()[:2000]}
    names |= {"years": [1.0] * 2000}
    plt.switch_backend("agg")
    exec(re.search(r"```python(.*?)```", page, re.DOTALL)[1], names)
    for _, python in rows:
        for call in re.findall(r"`(.*?)`", python):
            table = "air" if "avg_wind" in call else "birds" if "body_mass" in call else "d"
            is_formula = call.startswith('"')
            exec(f"smf.ols({call}, data={table}).fit()" if is_formula else call, names)
    plt.close(names["fig"])
