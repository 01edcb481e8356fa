"""The hidden tests of sentences. See docs/sentences.md.

The judge itself is in course/sentences/judging/. Here is what students must not have: key makes
an author's entries, quantities reads the fit, entries adds what gives an assignment's sentence
away, and hidden_test turns the verdicts into a score. drafting writes a vocabulary for a table.
"""
