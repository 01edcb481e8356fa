"""The kinds of practice problem. Each is a function from a `Draw` to one problem, or to None.

To add one, write it in the module for its lecture, mark it `@drill`, and give it a title in
autograder/notebook/curriculum.toml. Every template that can stand alone is a drill too.
"""

from autograder.bank.drills import (  # noqa: F401 (importing them registers their drills)
    from_templates,
    on_cause,
    on_conditions,
    on_counts,
    on_curves,
    on_groups,
    on_lines,
    on_odds,
    on_selection,
    on_uncertainty,
)
from autograder.bank.drills.draw import DRILLS

__all__ = ["DRILLS"]
