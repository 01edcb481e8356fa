"""Judge a sentence against a key that the caller brings. No assignment's key is here.

A sentence's path: sentence aligns it, wanted says what each blank wants, judge reads the blanks,
tagging, signs and ratios relate their terms to what is wanted, and blank gives each verdict, from
expectations.toml and mistakes.toml.
"""

from course.sentences.judging.sentence import JudgedSentence, judge_sentence
from course.sentences.judging.sentence_key import Key

__all__ = ["JudgedSentence", "Key", "judge_sentence"]
