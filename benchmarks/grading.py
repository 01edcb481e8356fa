"""Time `regcourse grade` beside plain nbgrader, and print the table in docs/speed.md.

    python -m benchmarks.grading

Run it on an idle machine. Every figure is the wall time of whole commands, on invented students.
"""

import os
import platform
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

import psutil
import typer

from autograder.authoring.new_course import make_course
from autograder.invented.students import invent
from autograder.store.folder import CONFIG_FILE, CourseFolder
from autograder.store.gradebook import standings
from benchmarks.messy import ROOT, play, read_set
from course import data_files

UNIT = "03-least-squares"
GRADE = ("regcourse", "grade", UNIT)
TRY = ("regcourse", "try", UNIT)
PLAIN = (("nbgrader", "autograde", UNIT), ("nbgrader", "generate_feedback", UNIT))
REPEATS = 7
SCRIPTS = sysconfig.get_path("scripts")
# Both sides get one BLAS thread. Left alone, plain nbgrader's kernels would be slower.
ENVIRONMENT = os.environ | {
    "PATH": SCRIPTS + os.pathsep + os.environ["PATH"],
    "OMP_NUM_THREADS": "1",
}


@dataclass(frozen=True)
class Timing:
    seconds: float
    peak_mb: float  # resident, over all of the command's processes


def timed(command: Sequence[str], *courses: CourseFolder, every: float = 0.5) -> Timing:
    """Run the command in each of the courses at once, and look at its memory `every` so often."""
    typer.echo(f"{' '.join(command)} in {', '.join(each.root.name for each in courses)}", err=True)
    program = [str(shutil.which(command[0], path=SCRIPTS)), *command[1:]]
    with tempfile.TemporaryFile() as log:
        began, peak = time.perf_counter(), 0
        running = [
            subprocess.Popen(program, cwd=each.root, env=ENVIRONMENT, stdout=log, stderr=log)
            for each in courses
        ]
        for process in running:
            while process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(every)
                peak = max(peak, _resident())
        seconds = time.perf_counter() - began
        if any(process.returncode for process in running):
            log.seek(0)
            sys.exit(log.read().decode()[-3000:])
    return Timing(seconds, peak / 2**20)


def _resident() -> int:
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def course_with(empty: CourseFolder, name: str, notebooks: Sequence[bytes]) -> CourseFolder:
    course = CourseFolder(shutil.copytree(empty.root, empty.root.with_name(name)))
    for number, notebook in enumerate(notebooks):
        (path := course.submitted(f"invented-{number}", UNIT)).parent.mkdir(parents=True)
        path.write_bytes(notebook)
    return course


def messy_notebooks() -> list[bytes]:
    """Play the messy sets' students of this unit in a kernel."""
    sets = sorted(ROOT.glob("tests/answers/messy-*.toml"))
    students = [each for path in sets for each in read_set(path) if each.source.stem == UNIT]
    return [saved for _, saved in play(students)]


def time_ours(course: CourseFolder, jobs: int) -> Timing:
    timing = timed([*GRADE, "--jobs", str(jobs)], course)
    for standing in standings(course, UNIT):
        faulty = any(mark.result and mark.result.our_fault for mark in standing.marks)
        if standing.problem or faulty or not course.feedback(standing.student, UNIT).is_file():
            sys.exit(f"{standing.student} was not graded: {standing.causes}")
    return timing


def time_plain(*courses: CourseFolder) -> float:
    for course in courses:
        (course.root / CONFIG_FILE).write_text("c = get_config()\n")
    return sum(timed(command, *courses).seconds for command in PLAIN)


def time_floor(course: CourseFolder) -> float:
    script = Path(__file__).with_name("floor.py")
    command = [sys.executable, str(script), UNIT]
    return float(subprocess.check_output(command, cwd=course.root, env=ENVIRONMENT))


def main(
    size: Annotated[
        int, typer.Option(min=2, help="The class. The large one is ten times it.")
    ] = 60,
    plain: Annotated[bool, typer.Option(help="Time plain nbgrader, which takes longest.")] = True,
) -> None:
    stand_in = data_files.holds_stand_in(data_files.find_folder(or_stand_in=True))
    with tempfile.TemporaryDirectory() as scratch:
        empty = make_course(Path(scratch) / "empty", stand_in=stand_in, units=[UNIT])
        distinct = dict.fromkeys(each.notebook for each in invent(empty, UNIT, 12 * size))
        large = list(islice(distinct, 10 * size))
        small = large[:size]
        time_ours(course_with(empty, "warm-up", small[:2]), 1)  # fills the caches of both sides
        # A short run feels every passing load. So it is repeated, on both sides of the long one.
        repeats = (time_ours(course_with(empty, f"two-{n}", small), 2) for n in range(REPEATS))
        runs = list(islice(repeats, REPEATS // 2))
        alone = time_plain(course_with(empty, "plain", small)) if plain else 0.0
        runs = sorted([*runs, *repeats], key=lambda run: run.seconds)
        two = runs[REPEATS // 2]
        one = time_ours(course_with(empty, "one", small), 1)
        messy = course_with(empty, "messy", list(islice(cycle(messy_notebooks()), size)))
        untidy = time_ours(messy, 2)
        tried = timed([*TRY, str(messy.submitted("invented-0", UNIT))], empty, every=0.1)
        floor = time_floor(course_with(empty, "floor", small))
        many = time_ours(big := course_with(empty, "large", large), 2)
        quiet = min(timed(GRADE, big).seconds for _ in range(3))
        start_up = min(timed(GRADE, empty).seconds for _ in range(3))
        rows = [
            ("`regcourse grade`, 2 workers", size, two.seconds),
            ("The same on a messy class", size, untidy.seconds),
            ("`regcourse grade`, 1 worker", size, one.seconds),
            ("The floor: the cells alone in one warm process", size, floor),
            ("`regcourse grade`, 2 workers", len(large), many.seconds),
            ("The same again, with nothing changed", len(large), quiet),
        ]
        ratios = []
        if plain:
            half = small[: max(2, size // 2)]  # the whole class again would add minutes
            pair = time_plain(*(course_with(empty, f"pair-{n}", half[n::2]) for n in (0, 1)))
            rows.insert(0, ("Plain nbgrader", size, alone))
            rows.insert(1, ("Plain nbgrader, 2 processes", len(half), pair))
            against_pair = pair / len(half) / (two.seconds / size)
            ratios = [
                f"Two workers are **{alone / two.seconds:.1f} times** as fast as plain nbgrader, "
                f"and {against_pair:.1f} times as fast, per submission, as two plain processes.",
                f"One worker is {alone / one.seconds:.1f} times as fast as plain nbgrader.",
            ]
    print("| Run | Submissions | Seconds | Seconds each |\n| --- | ---: | ---: | ---: |")
    for name, count, seconds in rows:
        print(f"| {name} | {count} | {seconds:.1f} | {seconds / count:.3f} |")
    facts = [
        *ratios,
        f"The row for 2 workers is the median of {REPEATS} runs, which took from "
        f"{runs[0].seconds:.1f} to {runs[-1].seconds:.1f} seconds.",
        f"One worker takes {one.seconds / floor:.1f} times the floor, start-up included.",
        f"Peak memory is {two.peak_mb:.0f} MB for {size}, {many.peak_mb:.0f} MB for {len(large)}.",
        f"`regcourse try` takes {tried.seconds:.1f} seconds and {tried.peak_mb:.0f} MB "
        "for one messy notebook.",
        f"With no submissions the command takes {start_up:.1f} seconds.",
        f"Measured on {os.cpu_count()} cores ({platform.machine()}), with "
        f"Python {platform.python_version()}, nbgrader {version('nbgrader')} and the "
        f"{'simulated' if stand_in else 'real'} data.",
    ]
    print("", *(f"- {fact}" for fact in facts), sep="\n")


if __name__ == "__main__":
    typer.run(main)
