"""Gradescope's documented files, for uploads of invented students."""

import json

import nbformat

from autograder.gradescope.tries import TRIES_KEY
from tests import support

UNIT = "03-least-squares"


def notebook(unit=UNIT, *, added="", **answers):
    """The solved assignment, but for these answers, and with one cell added at the end."""
    solved = support.solved(unit, **answers)
    solved.cells += [nbformat.v4.new_code_cell(added)] if added else []
    return nbformat.writes(solved).encode()


def earlier(day, used=None, **changes):
    entry = {"submission_time": f"2026-01-{day:02}T09:00:00.000000-08:00", "score": 3.0}
    results = {} if used is None else {"results": {"extra_data": {TRIES_KEY: used}}}
    return entry | {"autograder_error": False} | results | changes


def metadata(*previous):
    assignment = {"id": 1, "course_id": 2, "title": "Homework", "total_points": "18.0"}
    assignment |= {"due_date": "2026-01-31T23:00:00.000000-08:00", "late_due_date": None}
    stored = {
        "id": 123,
        "created_at": "2026-01-20T14:22:32.365935-08:00",
        "assignment": assignment,
        "submission_method": "upload",
        "users": [{"id": 7, "name": "Jo Doe", "email": "jdoe@example.edu"}],
        "previous_submissions": previous,
    }
    return json.dumps(stored).encode()


def hand_in(root, files, *previous):
    """Lay out an upload under `root`, which stands for /autograder."""
    for folder in ("submission", "results"):
        (root / folder).mkdir(exist_ok=True)
        for path in (root / folder).iterdir():
            path.unlink()
    for name, content in files.items():
        (root / "submission" / name).write_bytes(content)
    (root / "submission_metadata.json").write_bytes(metadata(*previous))


def read_results(content):
    """Parse results.json, and hold it to the contract."""
    results = json.loads(content)
    assert isinstance(results["score"], int | float)
    assert results["stdout_visibility"] == "hidden" and results["output_format"] == "text"
    assert "provisional" in results["output"]
    for test in results["tests"]:
        assert test["name_format"] == test["output_format"] == "text"
        assert test["visibility"] in ("visible", "after_due_date", "after_published")
        assert ("score" in test) == ("max_score" in test)
        assert test["output"].encode() and "\0" not in test["output"]
        if "awaits review" in test["name"]:
            assert not test.keys() & {"score", "status"}
    assert abs(results["score"] - sum(test.get("score", 0) for test in results["tests"])) < 1e-3
    return results


def results_in(root):
    return read_results((root / "results" / "results.json").read_bytes())


def seen_now(results):
    """All that Gradescope shows a student before the due date."""
    shown = [test for test in results["tests"] if test["visibility"] == "visible"]
    total = results["score"] if len(shown) == len(results["tests"]) else None
    return {"total": total, "tests": shown, "rest": (results["output"], results["extra_data"])}


def about_upload(results):
    return results["tests"][0]["output"]


def awaiting(results):
    return [test for test in results["tests"] if "awaits review" in test["name"]]


def lost(results):
    return [test for test in results["tests"] if test.get("score", 0) < test.get("max_score", 0)]
