"""Do once, before forking, what every submission would otherwise pay for."""

import gc
from collections.abc import Iterable

from autograder.sandbox.scratch import Scratch
from autograder.sandbox.shell import NotebookShell
from course import data
from course.data_files import FOLDER_NAME
from course.errors import CourseError

# Libraries load much of themselves on first use, so they are used, on a few invented numbers.
# The first is loaded for everyone, and the others when a notebook names them.
_REHEARSALS = {
    "statsmodels": """
import numpy as np, pandas as pd, statsmodels.formula.api as smf
from course import check, data, sample
table = pd.DataFrame({"x": np.arange(24.0), "y": np.arange(24.0) % 5, "g": ["a", "b"] * 12})
fit = smf.ols("y ~ x + g", data=table).fit()
print(fit.summary(), fit.predict(table), table.describe(), table.groupby("g").mean())
from autograder.sandbox import packing
from course.check.workspace import LocalWorkspace
def line(x, y):
    return ((x - x.mean()) * y).sum() / (x**2).sum(), x.cov(y) / x.var(), np.sqrt(x.std())
for _ in range(10):  # Python rewrites code as it warms up, which each fork would do again
    arguments = packing.unpack_arguments(packing.pack_arguments([table.x, table["y"]]))
    packing.pack_outcome(LocalWorkspace(globals()).call("line", arguments))
    repr(sample.own_sample(table, "id")[["x", "g"]].head())
""",
    "matplotlib": """
import matplotlib.pyplot as plt
figure, axes = plt.subplots(layout="constrained")
axes.scatter([1, 2], [3, 4])
axes.plot([1, 2], [3, 4], label="line")
axes.set(xlabel="x", ylabel="y")
axes.legend()
""",
    "openpyxl": "import openpyxl",  # which reads the system's list of file types, while it may
    "seaborn": "import seaborn",
    "sklearn": "import sklearn.linear_model, sklearn.metrics",
}


def rehearse(shell: NotebookShell, libraries: Iterable[str]) -> None:
    for library in libraries:
        if code := _REHEARSALS.pop(library, ""):
            if failure := (done := shell.run(code)).unavailable or done.error and done.error_text:
                raise RuntimeError(f"{library} does not work: {failure}")
            # Frozen objects are never scanned, so a fork's collector does not copy their pages.
            gc.freeze()
            shell.forget()


def load_data(scratch: Scratch, tables: Iterable[str]) -> str:
    """Fill the cache of tables, and return what is wrong with the data, if anything."""
    try:
        for name in tables:
            data.table(name)
    except CourseError as error:
        return str(error).replace(str(scratch.data), FOLDER_NAME)
    return ""
