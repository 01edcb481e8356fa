"""Practice problems, judged at once. They come from a pool that holds no assignment's key.

A problem's path: problems reads it, turn_taking chooses it, views shows it, arithmetic reads a
typed number, and replies judges the answer. dealer joins those, for plain cells and for the panel.
"""

from course.practice.dealer import Practice, load

__all__ = ["Practice", "load"]
