"""Grade submissions side by side. The work is done in the sandbox's processes, so threads do."""

import itertools
import queue
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace

from autograder.batch import processors
from autograder.batch.commit import Graded
from autograder.grade import Grader, Report
from autograder.notebook.ipynb import CannotGradeError
from autograder.sandbox.preloader import Preloader
from autograder.store.gradebook.records import Record
from autograder.store.inputs import Inputs, digest
from autograder.store.submitted import candidates, other_files

MOST_JOBS = 8  # by default, since each may take all the memory that the limits allow


def grade_all(
    inputs: Inputs,
    students: Sequence[str],
    jobs: int | None,
    unconfined: bool,
    preloader: Preloader | None,
) -> Generator[Graded, None, None]:
    """Yield each submission as it is finished. Only a few are ever in memory."""
    usable = processors.available()
    jobs = min(jobs or min(len(usable), MOST_JOBS), len(students))
    idle: queue.SimpleQueue[tuple[Grader, list[int]]] = queue.SimpleQueue()

    def work(student: str) -> Graded:
        grader, share = worker = idle.get()
        try:
            with processors.kept_to(share):
                return _graded(inputs, student, grader)
        finally:
            idle.put(worker)

    with ExitStack() as stack:
        # On the way out the graders close first, which ends the work that the threads wait for.
        threads = stack.enter_context(ThreadPoolExecutor(jobs))
        stack.enter_context(processors.quick_turns())
        for share in processors.shares(usable, jobs):
            with processors.kept_to(share):
                grader = Grader(inputs.assignment, confined=not unconfined, preloader=preloader)
            idle.put((stack.enter_context(grader), share))
        stack.callback(threads.shutdown, wait=False, cancel_futures=True)
        waiting = iter(students)
        started = {threads.submit(work, each) for each in itertools.islice(waiting, 2 * jobs)}
        while started:
            finished, started = wait(started, timeout=1, return_when=FIRST_COMPLETED)
            started |= {threads.submit(work, s) for s in itertools.islice(waiting, len(finished))}
            for future in finished:
                yield future.result()


def _graded(inputs: Inputs, student: str, grader: Grader) -> Graded:
    # Taken first, so that a file that is replaced meanwhile is graded again.
    submission = inputs.submission(student)
    place = inputs.folder.submitted(student, inputs.unit).parent
    try:
        report = grader.grade(candidates(place, inputs.unit), other_files(place))
    except CannotGradeError as error:
        report = Report.ungraded(inputs.assignment, str(error))
    digests = submission, inputs.course, inputs.decisions(report.results)
    token = digest(*digests, report.results, student)
    record = Record(token, *digests, report.problem, report.repairs, report.answers, report.results)
    metadata = report.notebook["metadata"] | {"regcourse": {"token": token}}
    return Graded(
        student, record, replace(report, notebook=report.notebook | {"metadata": metadata})
    )
