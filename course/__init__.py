"""What students import: the data, the lectures' figures and the self-checks. No answer key."""

import sys

__version__ = "0.4.0"

# The self-checks need to know what ran before them, and every set-up cell imports this package.
if "IPython" in sys.modules:
    from course import journal

    journal.start()
