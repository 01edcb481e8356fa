"""Parts of a table that still carry the model: a student's own sample, and an exam's rows."""

import math
from dataclasses import replace
from functools import lru_cache

from autograder.bank.intake import as_saved
from autograder.bank.refusals import why_not
from autograder.bank.study import Study
from course.errors import CourseError
from course.sample import SAMPLE_SIZE, own_sample

_TRIALS = 40
# Trials are this much smaller than the real samples. Forty of full size would pass a model that
# fails for one student in fifty.
_TRIAL_SHARE = 0.6
_LARGEST_SHARE = 0.75  # of the table, or students' samples would be much the same
_EXAM_SHARE = 0.8


@lru_cache(maxsize=8)
def own_model(study: Study) -> tuple[Study, int] | None:
    """Return a model that every student's sample can carry, and the sample's size.

    That is the study's own model where it can be, and otherwise one of its predictors alone.
    """
    most = int(_LARGEST_SHARE * len(study.rows))
    single = [
        replace(study, predictors=(replace(each, squared=False),), interactions=())
        for each in study.numeric + study.factors
    ]
    whole = [study] if any(map(study.stands_alone, study.predictors)) else []
    for size in dict.fromkeys(min(SAMPLE_SIZE * times, most) for times in (1, 3, 10)):
        for model in whole + single:
            trial = math.ceil(_TRIAL_SHARE * size)
            samples = (own_sample(study.rows, f"trial {n}", trial) for n in range(_TRIALS))
            if not any(why_not(replace(model, rows=rows), fewest=1) for rows in samples):
                return model, size
    return None


def exam_version(study: Study, seed: int) -> Study:
    """Keep the four fifths of the rows that the seed draws, so that each version has its keys."""
    size = int(_EXAM_SHARE * len(study.rows))
    for attempt in range(_TRIALS):
        version = replace(study, rows=as_saved(own_sample(study.rows, f"{seed}/{attempt}", size)))
        if not (cause := why_not(version)):
            return version
    raise CourseError(f"An exam uses four fifths of the rows, and that is not enough. {cause}")
