"""A unit as a Gradescope autograder. See docs/gradescope.md.

On the instructor's machine, `bundle` packs the unit with its `terms` and `pins`. On Gradescope,
setup.sh installs that, and run_autograder calls `container`, which takes an upload through
`first_look`, the grader and `results_file`, and counts `tries`.
"""
