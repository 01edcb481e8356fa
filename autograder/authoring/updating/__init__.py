"""Bring this release's notebooks into a course. See docs/assignments.md.

`file_plans` decides from the files as they are, so a run that was stopped is simply run again.
`carry_out` writes, `originals` knows what the course was given, and `differences` shows edits.
"""
