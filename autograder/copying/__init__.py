"""Point out answers that match a published solution. It changes no score. See docs/grading.md.

`published` gathers the solutions, `wording` and `working` compare prose and code with them, and
`matches` says which students' work is worth a look.
"""
