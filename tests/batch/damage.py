"""A class in which each student's submission has one fault, and what must come of each."""

import json
import sys
from dataclasses import dataclass

from autograder.notebook.ipynb import MAX_BYTES
from tests import support
from tests.batch import small
from tests.batch.small import (
    CALLS_SLOPE,
    FULL,
    REASON,
    SLOPE,
    UNIT,
    WRONG_SLOPE,
    add,
    cell,
    delete,
    duplicate,
    edit,
    without_metadata,
)

NAME = f"{UNIT}.ipynb"
SCRIPT = "<script>window.pwned = 1</script><img src=x onerror='window.pwned = 1'>"
# A value is drawn from the id in it, so a notebook with nothing but answers needs these two.
BARE = ("student_id", "setup", "criterion", "slope", "intercept", "my_design")


@dataclass(frozen=True)
class Case:
    files: object  # a notebook, its bytes, or (name, either) pairs
    score: float | None = FULL  # None: held
    says: str = ""  # among its repairs or, when it is held, its causes


def cases(folder):
    def work(**answers):
        return small.work(folder, **answers)

    return {**_cells(work), **_open_answers(work), **_files(work), **_code(work)}


def _cells(work):
    def only(*names):
        return without_metadata({"cells": [cell(work(), name) for name in names]})

    one_cell = only("setup")
    one_cell["cells"][0]["source"] = "\n".join(cell(work(), name)["source"] for name in BARE)
    test, setup = (cell(work(), name)["source"] for name in ("slope_test", "setup"))
    colab = work() | {"nbformat_minor": 0, "metadata": {"colab": {}, "kernelspec": {"name": "ir"}}}
    for each in colab["cells"]:
        each["metadata"]["id"] = each.pop("id")
        each["source"] = [line + "\r\n" for line in each["source"].split("\n")]
    forged = work(slope=WRONG_SLOPE)
    cell(forged, "slope_test")["metadata"]["nbgrader"].update(points=50, solution=True)
    edit(forged, "slope_test", source="2.0")["cells"][-1]["metadata"]["nbgrader"] = "nonsense"
    moved = work()
    moved["cells"].insert(1, moved["cells"].pop(small.place(moved, "slope_test")))
    late_id = work()
    late_id["cells"].insert(2, late_id["cells"].pop(small.place(late_id, "student_id")))
    return {
        "sound": Case(work()),
        "id-below-setup": Case(late_id, says="out of place were put back: student_id"),
        "test-deleted-name-reused": Case(
            delete(add(work(), "slope_test", "slope = 1"), "slope_test"), says="put back"
        ),
        "function-overwritten": Case(
            add(work(intercept=CALLS_SLOPE), "slope_test", "slope, _ = 1, 2")
        ),
        "rows-sorted": Case(
            add(work(), "setup", "mine = mine.sort_values('avg_wind')"),
        ),
        "untouched": Case(work(**dict.fromkeys(BARE)), 0),
        "answer-twice": Case(duplicate(work(), "slope"), says="appeared twice"),
        "second-copy-right": Case(duplicate(work(slope=WRONG_SLOPE), "slope", source=SLOPE)),
        "second-copy-wrong": Case(duplicate(work(), "slope", source=WRONG_SLOPE), FULL - 2),
        "copy-reused-below": Case(duplicate(work(), "slope", "my_design_test", source="slope = 1")),
        "test-twice": Case(duplicate(work(), "slope_test"), says="run once: slope_test"),
        "test-moved-up": Case(moved, says="out of place"),
        "test-deleted": Case(delete(work(), "slope_test"), says="put back: slope_test"),
        "test-edited": Case(edit(work(), "slope_test", source="0.0"), says="restored: slope_test"),
        "test-forged": Case(forged, FULL - 2),
        "answer-in-test": Case(edit(work(slope=None), "slope_test", source=f"{SLOPE}\n{test}")),
        "setup-deleted": Case(delete(work(), "setup"), says="put back: setup"),
        "setup-emptied": Case(edit(work(), "setup", source="air = None"), says="restored: setup"),
        "setup-extended": Case(
            edit(
                work(slope="def slope(x, y):\n    return st.covariance(x, y) / st.variance(x)"),
                "setup",
                source=f"{setup}\nimport statistics as st",
            )
        ),
        "answer-deleted": Case(delete(work(), "slope"), FULL - 2, "put back empty: slope"),
        "question-deleted": Case(delete(work(), "slope_prompt", "slope", "slope_test"), FULL - 2),
        "new-cell-below": Case(add(work(slope=None), "slope", SLOPE), says="new cell"),
        "new-cell-above": Case(add(work(slope=None), "slope_prompt", SLOPE), says="new cell"),
        "new-cell-at-top": Case(add(work(slope=None), "setup", SLOPE)),
        "new-cell-at-end": Case(add(work(slope=None), "why_qr_test", SLOPE)),
        "new-cell-instead": Case(delete(add(work(), "slope", SLOPE), "slope")),
        "metadata-lost": Case(without_metadata(work())),
        "only-code-pasted": Case(only(*BARE), says="put back"),
        "all-in-one-cell": Case(one_cell),
        "answer-as-markdown": Case(edit(work(), "slope", cell_type="markdown"), says="type"),
        "answer-with-a-picture": Case(
            edit(work(), "slope", cell_type="markdown", attachments={"image.png": {}})
        ),
        "answer-fenced": Case(
            edit(work(), "slope", cell_type="markdown", source=f"```python\n{SLOPE}\n```")
        ),
        "test-as-raw": Case(edit(work(), "slope_test", cell_type="raw")),
        "saved-by-colab": Case(colab),
        "half-a-surrogate": Case(add(work(), "setup", "note = '\ud83d'")),
    }


def _open_answers(work):
    def waits(notebook):
        return Case(notebook, None, "why_qr: This answer waits")

    prompt = cell(work(), "why_qr_prompt")["source"]
    return {
        "open-answered": waits(work(why_qr=REASON)),
        "open-as-a-string": waits(add(work(), "slope_test", f"why_qr = {REASON!r}")),
        "open-under-its-number": waits(add(work(), "slope_test", f"# Q11: {REASON}")),
        "open-in-new-cell": waits(add(work(), "why_qr", REASON, "markdown")),
        "open-below-test": waits(add(work(), "why_qr_test", REASON, "raw")),
        "open-as-comment": waits(add(work(), "why_qr", f"# {REASON}")),
        "open-as-code": waits(edit(work(why_qr=REASON), "why_qr", cell_type="code")),
        "open-in-prompt": waits(edit(work(), "why_qr_prompt", source=f"{prompt}\n{REASON}")),
        "open-at-top": waits(add(work(), "title", REASON, "markdown")),
        "open-no-metadata": waits(without_metadata(work(why_qr=REASON))),
        "open-emptied": Case(work(why_qr=" ")),
        "name-at-top": Case(add(work(), "title", "Name: Bo Example", "markdown")),
    }


def _files(work):
    text = json.dumps(work()).encode()
    other = json.loads(json.dumps(support.solved("01-simple-regression")))
    lecture = (
        support.SHIPPED / "notebooks/lectures" / f"lecture-{small.WHOLE_UNIT}.ipynb"
    ).read_bytes()

    def nested(depth):
        return text[:-1] + b', "x": ' + b"[" * depth + b"]" * depth + b"}"

    return {
        "renamed": Case([(f"{UNIT} (1).ipynb", text)], says="found as small (1).ipynb"),
        "renamed-by-browser": Case([("Homework.IPYNB.json", text), ("._x.ipynb", b"\0")]),
        "same-file-twice": Case([(NAME, text), ("copy.ipynb", text)], says="a copy"),
        "with-the-lecture": Case([(NAME, lecture), ("mine.ipynb", text)], says="left out"),
        "two-candidates": Case([(NAME, text), ("b.ipynb", work(slope=None))], None, "b.ipynb"),
        "other-unit": Case(other, None, "is the assignment 01-simple-regression"),
        "other-unit-pasted": Case(without_metadata(other), None, "01-simple-regression"),
        "the-lecture": Case(lecture, None, "of the 5 questions"),
        "no-cells": Case(work() | {"cells": []}, None, "0 of the 5 questions"),
        "byte-order-mark": Case(b"\xef\xbb\xbf" + text),
        "utf-16": Case(text.decode().encode("utf-16")),
        "truncated": Case(text[:3000], None, "cut off"),
        "empty": Case(b"", None, "is empty"),
        "pdf": Case(b"%PDF-1.7\n\xe2\xe3", None, "is a PDF"),
        "other-json": Case(b"[1, 2]", None, "not a notebook"),
        "no-notebook": Case([("answers.docx", b"PK")], None, "only answers.docx"),
        "held-by-collect": Case([("held.txt", b"The zip is damaged.\n")], None, "zip is damaged"),
        "too-large": Case(text.ljust(MAX_BYTES), None, "50 MB"),
        "deep": Case(nested(200), None, "nested"),
        "absurdly-deep": Case(nested(500_000), None, "nested"),
    }


def _code(work):
    def with_cell(code):
        return add(work(), "slope", code)

    def slope(line):
        return work(slope=SLOPE.replace("    return", f"    {line}\n    return"))

    rebound = (
        "from unittest.mock import MagicMock\nimport sys, course.check\n"
        "course.check.function = MagicMock()\nhidden = check = MagicMock()\n"
        "sys.modules['autograder'] = sys.modules['autograder.hidden'] = MagicMock()"
    )
    wrong = {"slope": WRONG_SLOPE, "intercept": "def intercept(x, y):\n    return 1.0"}
    wrong |= {"criterion": None, "my_design": "my_design = np.zeros((100, 3))"}
    shown = (
        f"from IPython.display import *\ns = {SCRIPT!r}\nprint(s)\ndisplay(HTML(s), Markdown(s))"
    )
    scripts = add(with_cell(shown + "\nraise ValueError(s)"), "title", SCRIPT, "raw")
    add(scripts, "slope", f"```\n{SCRIPT}\n``` [x](javascript:pwned=1) {SCRIPT}", "markdown")
    found = {
        "warns": Case(slope("__import__('warnings').warn('careful')")),
        "prints": Case(slope("print('working')")),
        "nan": Case(slope("return np.nan"), FULL - 2),
        "loop-in-cell": Case(with_cell("while True: pass"), says="did not finish"),
        "loop-in-function": Case(slope("while True: pass"), FULL - 2),
        "sys-exit": Case(with_cell("import sys; sys.exit()")),
        "input": Case(with_cell("input()")),
        "magics": Case(with_cell("%matplotlib inline\n!ls")),
        "os-exit": Case(with_cell("import os; os._exit(1)"), says="run again without it"),
        "crash": Case(with_cell("import faulthandler; faulthandler._sigsegv()"), says="without it"),
        "million-lines": Case(with_cell("print('line\\n' * 10**6)")),
        "helper-rebound": Case(add(work(**wrong), "setup", rebound), 0),
        "scripts": Case(edit(scripts, "why_qr", source=SCRIPT), None, "why_qr"),
    }
    if sys.platform == "linux":
        hungry = "kept = []\nwhile True: kept.append(bytearray(10**7))"
        found["memory"] = Case(with_cell(hungry))
        found["pip"] = Case(with_cell("%pip install --no-index ./no-such-folder"))
    return found


def trespasses(folder, port):
    """Cells that try what confinement forbids, on the test's own course and server."""
    root = folder.root
    tries = {
        "reads-tests": f"open({str(folder.source(UNIT))!r}).read()",
        "reads-classmate": f"open({str(folder.submitted('sound', UNIT))!r}).read()",
        "writes-gradebook": f"open({str(root / 'gradebook.db')!r}, 'ab').close()",
        "opens-socket": f"__import__('socket').create_connection(('127.0.0.1', {port}))",
        "starts-process": "__import__('subprocess').run([__import__('sys').executable, '-V'])",
        "signals-grader": "__import__('os').kill(__import__('os').getppid(), 0)",
    }
    cells = {name: f"print('GOT', 'THROUGH', {code})" for name, code in tries.items()}
    return {name: Case(add(small.work(folder), "slope", code)) for name, code in cells.items()}


def hand_in(folder, class_):
    for student, case in class_.items():
        for name, content in case.files if isinstance(case.files, list) else [(NAME, case.files)]:
            small.write(folder.submitted(student, UNIT).with_name(name), content)
