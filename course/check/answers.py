"""A student's answer as plain data, which is all that a check ever sees.

Every field is JSON-shaped, so an answer can cross from the student's process to the grader's.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Missing:
    """The name is undefined or still `...`, or its function has no body."""


@dataclass(frozen=True)
class Numbers:
    """One number, or an array of them flattened by rows. `labels` is a Series' index."""

    values: list[float]
    shape: list[int]
    labels: list[str]


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Table:
    """A DataFrame, with any named index among its columns. Dates are ISO text."""

    numeric: dict[str, list[float]]
    textual: dict[str, list[str]]
    columns: list[str]
    rows: int


@dataclass(frozen=True)
class Observations:
    """What a fit has for each row. None of it depends on how the predictors are coded.

    `projected` and `leverages` are those of ordinary least squares on the fit's design matrix,
    whatever the family. They tell designs apart exactly, even where an iteration stopped early.
    """

    response: list[float]
    fitted: list[float]  # on the response's scale
    projected: list[float]
    leverages: list[float]
    weights: list[float]  # with mean 1, or empty if all are equal
    offset: list[float]  # or empty if it is the same in every row


@dataclass(frozen=True)
class Model:
    """A fitted regression. scikit-learn keeps no data: its fits have 0 rows and no observations."""

    response: str
    estimates: dict[str, float]
    rows: int
    # "rsquared", "scale", the response's "mean", the negative binomial's "alpha", and
    # "uncertainty": the sum of the variances of the rows' linear predictors.
    summary: dict[str, float] = field(default_factory=dict)
    family: str = "linear"
    link: str = "identity"
    errors: str = ""  # the kind of standard errors, such as "HC3", unless they are the usual ones
    penalized: bool = False
    observations: Observations | None = None


@dataclass(frozen=True)
class Plot:
    """One pair of axes. Points and the corners of each line are [x, y] in the data's units."""

    x_label: str
    y_label: str
    points: list[list[float]]
    lines: list[list[list[float]]]
    logged: tuple[bool, bool] = (False, False)  # which axes have a log scale


@dataclass(frozen=True)
class Function:
    """Something that can be called through the workspace."""


@dataclass(frozen=True)
class Other:
    """Anything else, None included."""

    type_name: str


Answer = Missing | Numbers | Text | Table | Model | Plot | Function | Other


@dataclass(frozen=True)
class Outcome:
    """What came of one call to a student's function."""

    value: Answer
    error: str = ""  # the exception's class, if it raised one
    error_text: str = ""
    other_version: str = ""  # what in that error another version of a library allows
    stopped: str = ""  # the limit that it ran into, completing "Your function ...", if any
    printed: bool = False
    routine: str = ""  # the first ready-made routine that it used
    answers_called: tuple[str, ...] = ()  # other answers, already fetched, that it ran
    notebook_data: tuple[str, ...] = ()  # the notebook's tables, columns and fits that it names
    notebook_numbers: tuple[str, ...] = ()  # the notebook's single numbers that it names
    unused_arguments: tuple[str, ...] = ()  # told only if it names the notebook's data or numbers
    typed_numbers: tuple[float, ...] = ()  # long or large numbers in its own code
