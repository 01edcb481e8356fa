"""Everything that the hidden part of a test cell uses. See docs/contributing.md."""

from autograder.questions import mistakes
from autograder.questions.bootstrap import bootstrap
from autograder.questions.cases import designs, pairs
from autograder.questions.estimators import estimator
from autograder.questions.frames import data_frame
from autograder.questions.mistakes import Mistake, common
from autograder.questions.plots import Axis, plot
from autograder.questions.reference import (
    cooks_distances,
    design,
    f_statistic,
    fit,
    interval_for_mean,
    interval_for_new,
    leverages,
    line,
    matrix_fit,
    rss_of_line,
    sample,
    table,
    z_scores,
)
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
from autograder.questions.value import model, value

__all__ = [
    "Axis",
    "Mistake",
    "amount",
    "bootstrap",
    "common",
    "cooks_distances",
    "data_frame",
    "design",
    "designs",
    "direction",
    "either",
    "estimator",
    "f_statistic",
    "fit",
    "group",
    "holding",
    "interval_for_mean",
    "interval_for_new",
    "leverages",
    "line",
    "matrix_fit",
    "mean_of",
    "mistakes",
    "model",
    "pairs",
    "plot",
    "prediction_ends",
    "ratio",
    "rss_of_line",
    "sample",
    "sentence",
    "share",
    "size",
    "table",
    "value",
    "z_scores",
]
