"""Point out answers that match a published solution. It changes no score. See docs/copying.md.

`published` gathers the solutions, `word_pairs` and `code_runs` compare answers with them, and
`matches` says which students' work is worth a look.
"""
