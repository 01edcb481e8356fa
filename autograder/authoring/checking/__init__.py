"""Find out whether an assignment is fit to hand out. See docs/assignments.md.

`fitness` reads the source (`markers`, `structure`, `prompts`) and, if that finds no fault, has
`trial` run it as the grader would. `probe` tries the named mistakes, in the tests' own process.
"""
