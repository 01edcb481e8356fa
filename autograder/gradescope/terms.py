"""What the instructor chose, as the zip carries it to Gradescope."""

from dataclasses import dataclass, field, replace
from enum import StrEnum

from autograder.notebook.limits import Limits
from course.errors import CourseError

TERMS_FILE = "terms.json"
DEFAULT_MEMORY_MB, DEFAULT_MINUTES = 768, 10  # Gradescope's own
_OUR_MEMORY_MB = 420  # for the grader, the libraries and the tests
_SPARE_SECONDS = 60  # for Gradescope to start the script and fetch its results
# Half a processor, and up to four runs of a notebook: the first look, and three of the grader's.
_SHARE_OF_ONE_RUN = 1 / 8


class Show(StrEnum):
    """When students see their verdicts."""

    AFTER_DUE_DATE = "after-due-date"
    AFTER_PUBLISHING = "after-publishing"
    AT_ONCE = "at-once"


@dataclass(frozen=True)
class Terms:
    unit: str
    show: Show = Show.AFTER_DUE_DATE
    tries: int = 0  # how many of a student's uploads show their verdicts at once all the same
    memory_mb: int = DEFAULT_MEMORY_MB
    minutes: int = DEFAULT_MINUTES
    course_limits: Limits = field(default_factory=Limits)

    def __post_init__(self) -> None:
        if self.memory_mb < DEFAULT_MEMORY_MB or self.minutes < DEFAULT_MINUTES:
            raise CourseError(
                f"The autograder needs at least {DEFAULT_MEMORY_MB} MB and {DEFAULT_MINUTES} "
                "minutes, which are Gradescope's defaults."
            )

    @property
    def limits(self) -> Limits:
        """The course's limits, lowered until they stop a student's code before Gradescope does."""
        course = self.course_limits
        one_run = min(course.notebook_seconds, self.minutes * 60 * _SHARE_OF_ONE_RUN)
        return replace(
            course,
            seconds=min(course.seconds, one_run),
            notebook_seconds=one_run,
            memory_mb=min(course.memory_mb, self.memory_mb - _OUR_MEMORY_MB),
        )

    @property
    def later(self) -> str:
        """When verdicts show that do not show at once."""
        published = self.show is Show.AFTER_PUBLISHING
        return "once grades are published" if published else "after the due date"

    @property
    def deadline_seconds(self) -> int:
        return self.minutes * 60 - _SPARE_SECONDS
