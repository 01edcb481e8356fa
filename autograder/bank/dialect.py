"""A task's code (see `tasks`) as a value, as a student writes it, and as a hidden test does."""

import ast
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from autograder import hidden
from autograder.bank.study import Level, ModelFamily, Study, Variable
from autograder.questions.mistakes.mistake import quietly
from course.sample import own_sample

MODEL_STUDENT = "s4301001"
_REFIT = re.compile(r'\brefit\(("[^"]*"), (\w+)\)')
_ESTIMATE = re.compile(r"\bfit\.params\[")


def literal(value: object) -> str:
    """Write a name, a level or a number into code, where text stays text."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return json.dumps(value, ensure_ascii=False)


def estimate(*coefficients: str) -> str:
    """Return code for a coefficient, or for that of an interaction of several."""
    return f"fit.params[{literal(':'.join(coefficients))}]"


def new_row(values: Mapping[Variable, Level]) -> str:
    entries = ", ".join(f"{literal(v.column)}: [{literal(value)}]" for v, value in values.items())
    return f"pd.DataFrame({{{entries}}})"


def following(expression: str) -> str:
    """Return the argument that credits a number rightly taken from the student's own wrong fit."""
    theirs = _ESTIMATE.sub("theirs[", expression).replace("fit.rsquared", 'theirs["rsquared"]')
    usable = names_in(theirs) - {"np", "abs"} == {"theirs"}
    return f", follows=[lambda theirs: {theirs}]" if usable else ""


def evaluate(code: str, study: Study, steps: Sequence[str] = (), sample_size: int = 0) -> Any:
    """Work out a template's own code. The data's text gets into it only through `literal`."""
    names = {"np": np, "pd": pd, "hidden": hidden, "refit": study.refit}
    names |= {"rows": study.rows, "fit": study.fit}
    if sample_size:
        names["mine"] = own_sample(study.rows, MODEL_STUDENT, sample_size)
    quietly(exec, ["\n".join(steps), names])
    return quietly(eval, [code, names])


def names_in(code: str) -> set[str]:
    return {node.id for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name)}


@dataclass(frozen=True)
class Speaker:
    """Writes a study's code under the names that one notebook uses."""

    study: Study
    table: str
    file: str  # in the course's data folder, or the name of one of the course's own tables
    vocabulary: str  # the file of words that sentences and labels are read with

    @property
    def fit_name(self) -> str:
        return f"{self.table}_fit"

    def as_student(self, code: str) -> str:
        def fitted(call: re.Match[str]) -> str:
            given = f"{call[1]}, data={call[2]}"
            if self.study.family is ModelFamily.LINEAR:
                return f"smf.ols({given}).fit()"
            if self.study.family is ModelFamily.LOGISTIC:
                return f"smf.logit({given}).fit(disp=False)"
            exposure = self.study.exposure
            offset = f", offset=np.log({call[2]}[{literal(exposure.column)}])" if exposure else ""
            return f"smf.glm({given}, family=sm.families.Poisson(){offset}).fit()"

        return _renamed(_REFIT.sub(fitted, code), {"rows": self.table, "fit": self.fit_name})

    def as_test(self, lines: Sequence[str], sample_size: int = 0) -> str:
        """Define what the lines use, under names that no student's answer has."""
        study, file = self.study, literal(self.file)
        options = "" if study.is_linear else f", {literal(study.family)}"
        options += f", offset={literal(study.offset)}" if study.offset else ""
        code = "\n".join(lines)
        known = {
            "rows": f"hidden.table({file})",
            "mine": f"hidden.sample({file}, {sample_size})",
            "fit": f"refit({literal(study.formula)}, rows)",
        }

        def fitted(call: re.Match[str]) -> str:
            return f"hidden.fit({call[1]}, {file if call[2] == 'rows' else call[2]}{options})"

        used = names_in(_REFIT.sub(fitted, code))
        code = "".join(f"{name} = {known[name]}\n" for name in known if name in used) + code
        code = _REFIT.sub(fitted, code)
        stored = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Name))
        own = {node.id: f"_{node.id}" for node in stored if isinstance(node.ctx, ast.Store)}
        libraries = {"np": "import numpy as np\n", "pd": "import pandas as pd\n"}
        imports = "".join(line for name, line in libraries.items() if name in used)
        imports += "\n" * bool(imports) + "from autograder import hidden\n\n"
        return imports + _renamed(code, own | {"theirs": self.fit_name})


def _renamed(code: str, names: Mapping[str, str]) -> str:
    """Rename variables, and leave strings, attributes and keywords as they are."""
    lines = [line.encode() for line in code.split("\n")]
    found = [
        (node.lineno - 1, node.col_offset, node.id if isinstance(node, ast.Name) else node.arg)
        for node in ast.walk(ast.parse(code))
        if isinstance(node, ast.Name | ast.arg)
    ]
    for row, start, name in sorted(found, reverse=True):
        new = names.get(name, name).encode()
        lines[row] = lines[row][:start] + new + lines[row][start + len(name.encode()) :]
    return b"\n".join(lines).decode()
