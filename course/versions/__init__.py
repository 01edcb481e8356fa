"""Where a student's libraries and the grader's part ways: pandas 2 and 3, and what comes with them.

`one_sided` tells an error that the other version would not raise, partly from `only_in_one.txt`.
`positions` lets a self-check point out the commonest case before the work is handed in.
"""
