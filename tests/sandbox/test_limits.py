"""Running into a limit costs as little as it can."""

import dataclasses

import psutil
import pytest

from autograder.notebook.limits import Limits
from autograder.questions.reasons import Reason
from autograder.sandbox import child
from autograder.sandbox.student_process import MAX_STARTS
from course.errors import CourseError
from tests.sandbox.notebooks import DOUBLE, LIMITS, answer, code, judge, question, scores, text

STUBBORN = "import signal, time; signal.signal(2, signal.SIG_IGN); time.sleep(999)"
SIX = question("six", "six = 6")
SLEEP = "import time; time.sleep(999)"
INTERRUPTED = {"output_type": "error", "ename": "KeyboardInterrupt", "evalue": "", "traceback": []}


def saved(cell, *outputs):
    return cell | {"execution_count": 1, "outputs": list(outputs)}


@pytest.mark.parametrize("value", [0, -1, "30", None, True, float("nan"), float("inf")])
def test_a_limit_must_be_a_positive_number(value):
    with pytest.raises(CourseError, match="`seconds` must be a number above 0"):
        Limits(seconds=value)


@pytest.mark.parametrize(
    "endless",
    [
        "while True: print('again')",
        "import time; time.sleep(999)",
    ],
)
def test_an_endless_cell_keeps_what_it_had_done(run, endless):
    report = run(*question(source=f"{DOUBLE}\n{endless}"))
    assert scores(report) == [2]
    told = "did not finish within 2 seconds, so it was interrupted."
    assert report.repairs == (f"The cell that begins `def double(x):` {told}",)


@pytest.mark.parametrize(
    ("cell", "told"),
    [
        ("import os; os._exit(0)", "crash or exit"),
        ("import faulthandler; faulthandler._sigsegv()", "crash or exit"),
        ("import os; os.closerange(3, 99)", "crash or exit"),
        (STUBBORN, "did not finish"),
        ("kept = []\nwhile True: kept.append(bytearray(10**6))", "200 MB of memory"),
        ("open('big', 'wb').write(bytes(10**7))", "2 MB of files"),
        ("for n in range(40): open(f'{n}', 'wb').write(bytes(10**5))", "2 MB of files"),
        ("for n in range(2000): open(f'{n}', 'w').close()", "2 MB of files"),
        pytest.param(
            "import os\nfor n in range(1500): os.mkdir('d'); os.chdir('d')",
            "2 MB of files",
            marks=pytest.mark.posix,
        ),
        pytest.param(
            "import tempfile\nkept = [tempfile.TemporaryFile() for _ in range(4)]\n"
            "for file in kept: file.write(bytes(10**6))",
            "2 MB of files",
            marks=pytest.mark.linux,
        ),
        (
            "import threading, time\n"
            "for n in range(12): threading.Thread(target=time.sleep, args=[99]).start()",
            "8 threads",
        ),
    ],
)
def test_the_notebook_is_run_again_without_a_fatal_cell(run, cell, told):
    report = run("two = 2", *SIX, cell, *question(source="def double(x): return two * x"))
    assert scores(report) == [2, 2]
    (action,) = report.repairs
    assert action.startswith(f"The cell that begins `{cell.splitlines()[0][:30]}")
    assert told in action and action.endswith("again without it.")


@pytest.mark.linux
def test_one_allocation_that_is_too_large_is_an_ordinary_error(run):
    report = run(*question(source=f"{DOUBLE}\nbytearray(10**10)"))
    assert (scores(report), report.repairs) == ([2], ())
    assert "MemoryError" in text(report)


def test_an_answer_cell_that_was_left_out_says_so(run):
    result = run(*question("six", "import os; os._exit(0)")).results["six"]
    assert "crash or exit" in result.notes[0].message


@pytest.mark.parametrize(
    "cells",
    [
        question("six", f"{SLEEP}\nsix = 6"),
        [saved(answer("six", f"{SLEEP}\nsix = 6")), judge("six")],
        [saved(code(f"{SLEEP}\nthree = 3")), *question("six", "six = 2 * three")],
        [saved(answer("six", f"def six(x):\n    {SLEEP}")), saved(judge("six"))],
        question("six", f"n = [1]\ndef six(x):\n    if n: return 6 * n.pop()\n    {SLEEP}"),
        question("six", "bytearray(10**10)\nsix = 6"),
        [code("n = [0]"), code(f"{SLEEP}\nn[0] = 6"), *question("six", "six = n[0]")],
    ],
    ids=[
        "not saved",
        "ran there",
        "a helper",
        "passed its self-check",
        "returned once",
        "memory",
        "a change",
    ],
)
def test_what_may_only_be_slow_is_held(run, cells):
    report = run(*cells, *question())
    assert scores(report) == [None, 2]
    assert report.results["six"].reason is Reason.PAST_A_LIMIT


def test_an_answer_that_is_slow_only_on_clean_inputs_is_held(run):
    slow = "import time; time.sleep(999 * six)\nagain = 6"
    report = run(*question("six", "six = 0"), *question("again", f"{slow} * (six > 0)"))
    assert (scores(report), report.results["again"].reason) == ([0, None], Reason.PAST_A_LIMIT)


@pytest.mark.parametrize(
    "cells",
    [
        [saved(answer("six", f"{SLEEP}\nsix = 6"), INTERRUPTED), judge("six")],
        [saved(answer("six", f"def six(x):\n    {SLEEP}")), saved(judge("six"), INTERRUPTED)],
        [SLEEP, *question("six", "six = 7")],
        [code("n = [7]"), code(f"{SLEEP}\nn.count(7)"), *question("six", "six = n[0]")],
    ],
    ids=["a cell", "a function", "another cell was slow", "it would only have looked"],
)
def test_what_is_endless_or_wrong_anyway_loses_its_points(run, cells):
    assert scores(run(*cells)) == [0]


@pytest.mark.parametrize(
    ("body", "told"),
    [
        ("import time; time.sleep(999)", "did not finish within 2 seconds"),
        (STUBBORN, "did not finish within 2 seconds"),
        ("import os; os._exit(0)", "made Python crash or exit"),
        ("return [bytearray(10**6) for _ in range(999)]", "needed more than 200 MB of memory"),
    ],
)
def test_a_stopped_call_costs_one_question_and_not_those_that_use_it(run, body, told):
    caller = question("again", "def helper(x): return double(x)\ndef again(x): return helper(x)")
    report = run(*question(source=f"def double(x):\n    {body}"), *caller, *SIX)
    assert scores(report) == [0, 2, 2]
    assert report.results["double"].notes[0].message == told


def test_a_function_that_was_stopped_is_not_called_again(run):
    endless = "calls = []\ndef double(x):\n    calls.append(x)\n    while True: pass"
    assert text(run(*question(source=endless), "calls"), 2) == "[3]"


@pytest.mark.parametrize(
    "flood",
    [
        "print('line\\n' * 10**6)",
        "for n in range(900): display(n)",
        "import sys\nfor n in range(900): print(n); print(n, file=sys.stderr)",
        "for n in range(30): display({'image/png': b'\\x89PNG' + bytes(10**5)}, raw=True)",
    ],
)
def test_output_is_cut(run, flood):
    report = run(flood, *SIX)
    assert scores(report) == [2]
    assert len(text(report)) < 5300
    assert text(report).count("was cut") == 1


def test_a_notebook_that_keeps_dying_is_held(run):
    report = run(*SIX, *["import os; os._exit(0)"] * MAX_STARTS, *question())
    assert scores(report) == [2, None]
    assert not report.results["double"].our_fault


def test_a_notebook_past_its_total_time_is_held(run, grader, monkeypatch):
    limits = dataclasses.replace(LIMITS, seconds=0.2, notebook_seconds=0.5)
    monkeypatch.setattr(grader._launcher, "limits", limits)  # to save warming another
    report = run(*["import time; time.sleep(9)"] * 9, *SIX)
    assert scores(report) == [None]
    assert "0.5 seconds in all" in report.results["six"].cause


@pytest.mark.linux
@pytest.mark.parametrize(("status", "stopped"), [("running", False), ("sleeping", True)])
def test_waiting_for_a_processor_is_not_counted(run, monkeypatch, status, stopped):
    """A process that is ready to run and gets no processor time is what a busy machine shows."""
    real = psutil.Process.status
    monkeypatch.setattr(psutil.Process, "status", lambda p: real(p).replace("sleeping", status))
    assert bool(run("import time; time.sleep(4)").repairs) == stopped


@pytest.mark.linux
def test_a_sleeper_is_stopped_where_process_states_say_nothing(run, monkeypatch):
    monkeypatch.setattr(child, "_LINUX", False)
    assert "interrupted" in run("import time; time.sleep(999)").repairs[0]


@pytest.mark.linux
def test_an_interrupted_cells_work_survives_a_later_crash(run):
    endless = "import time\ntime.sleep(0.5)\ntwo = 2\ntime.sleep(999)"
    uses_it = question(source="def double(x): return two * x")
    assert scores(run(endless, "import os; os._exit(0)", *uses_it)) == [2]
