"""Everything that the hidden part of a test cell uses. See docs/questions.md."""

from autograder.questions import mistakes
from autograder.questions.bootstrap import bootstrap
from autograder.questions.cases import designs, groups, pairs
from autograder.questions.estimators import estimator
from autograder.questions.fits import model

# Not public: source notebooks of releases 0.1 and 0.2 call these.
from autograder.questions.formulas import (  # noqa: F401
    cooks_distances,
    f_statistic,
    interval_for_mean,
    interval_for_new,
    leverages,
    rss_of_line,
    z_scores,
)
from autograder.questions.frames import data_frame
from autograder.questions.labels import Axis
from autograder.questions.mistakes import Mistake, common
from autograder.questions.plots import plot
from autograder.questions.qq_plots import qq_plot
from autograder.questions.reference import design, fit, line, matrix_fit, sample, table
from autograder.questions.reports import runs
from autograder.questions.sentences.hidden_test import sentence
from autograder.questions.sentences.key import (
    amount,
    direction,
    either,
    group,
    holding,
    mean_of,
    prediction_ends,
    ratio,
    share,
    size,
)
from autograder.questions.value import value

__all__ = [
    "Axis",
    "Mistake",
    "amount",
    "bootstrap",
    "common",
    "data_frame",
    "design",
    "designs",
    "direction",
    "either",
    "estimator",
    "fit",
    "group",
    "groups",
    "holding",
    "line",
    "matrix_fit",
    "mean_of",
    "mistakes",
    "model",
    "pairs",
    "plot",
    "prediction_ends",
    "ratio",
    "qq_plot",
    "runs",
    "sample",
    "sentence",
    "share",
    "size",
    "table",
    "value",
]
