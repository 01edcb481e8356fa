"""Real notebooks, really graded: through an LMS's files, and through nbgrader's exchange."""

from contextlib import chdir

import nbformat
import pytest
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import ExchangeFactory

from autograder.invented.downloads import Invented, write_moodle
from autograder.notebook.outline import outline
from autograder.store.folder import CourseFolder
from autograder.store.gradebook import give, standing
from autograder.store.settings import load_config
from tests import support
from tests.lms.week import UNIT, moodle, read_csv


def mark_open_questions(folder, student):
    for entry in outline(support.source(UNIT)):
        if entry.is_open:
            give(folder, UNIT, [student], entry, entry.points, "Well argued.")


def test_from_a_moodle_zip_to_an_upload(week):
    solved = nbformat.writes(support.solved(UNIT)).encode()
    students = [Invented("Zoë Müller", solved), Invented("Jo Doe", solved), Invented("Al", None)]
    write_moodle(students, UNIT, week.scratch / "in.zip", week.scratch / "in.csv")

    def run(*arguments):
        return support.command("regcourse", *arguments, cwd=week.folder.root).stdout

    assert "Missing (1): Al" in run("collect", UNIT, "../in.zip", "--roster", "../in.csv")
    run("grade", UNIT)
    mark_open_questions(week.folder, "student1@example.edu")
    assert "1 graded, 1 held, 1 missing" in run(
        "export", UNIT, "../grades.csv", "--into", "../in.csv"
    )
    assert [row["Grade"] for row in read_csv(week.scratch / "grades.csv")] == ["10.00"]
    pages = week.feedback()
    assert b"Well argued." in pages[moodle("Zoë Müller", 2001, f"{UNIT}-feedback.html")]
    assert b"awaiting review" in pages[moodle("Jo Doe", 2002, f"{UNIT}-feedback.html")].lower()


@pytest.mark.posix
def test_a_round_trip_through_the_exchange(week):
    exchange, home = week.scratch / "exchange", week.scratch / "home"
    exchange.mkdir()
    home.mkdir()
    settings = (
        f"c.Exchange.root = {str(exchange)!r}\n"
        f"c.Exchange.cache = {str(week.scratch / 'cache')!r}\n"
        'c.CourseDirectory.course_id = "stat101"\n'
    )
    week.configure(settings)
    (home / "nbgrader_config.py").write_text(f"c = get_config()\n{settings}")

    def nbgrader(step, where):
        """Do what that command of nbgrader's does, without the seconds that it takes to start."""
        with chdir(where):
            config = load_config(CourseFolder(where))
            exchange = getattr(ExchangeFactory(config=config), step)
            course = CourseDirectory(config=config, assignment_id=UNIT)
            exchange(course, Authenticator(config=config), config=config).start()

    nbgrader("ReleaseAssignment", week.folder.root)
    nbgrader("FetchAssignment", home)
    fetched = home / UNIT / f"{UNIT}.ipynb"
    assert fetched.read_bytes() == week.folder.release(UNIT).read_bytes()
    nbformat.write(support.solved(UNIT), fetched)
    nbgrader("Submit", home)
    nbgrader("Collect", week.folder.root)
    [student] = week.submitted()
    support.command("regcourse", "grade", UNIT, cwd=week.folder.root)
    mark_open_questions(week.folder, student)
    row = week.export()[student]
    assert (row["status"], row["score"]) == ("graded", row["max_score"])
    assert standing(week.folder, UNIT, student).timestamp is not None
    nbgrader("ReleaseFeedback", week.folder.root)
    nbgrader("FetchFeedback", home)
    [page] = home.glob(f"{UNIT}/feedback/*/{UNIT}.html")
    assert "Well argued." in page.read_text(encoding="utf-8")
