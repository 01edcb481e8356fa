"""A sample of one's own, drawn from the id that a student types."""

import hashlib
import unicodedata

import numpy as np
import pandas as pd

SAMPLE_SIZE = 100


def normal_id(student_id: object) -> str:
    """Return the id without letter case or outer spaces, or "" if there is none."""
    if isinstance(student_id, bool) or not isinstance(student_id, str | int):
        return ""
    return unicodedata.normalize("NFKC", str(student_id)).strip().casefold()


def own_sample(table: pd.DataFrame, student_id: object, size: int = SAMPLE_SIZE) -> pd.DataFrame:
    """Return this student's rows of the table, or no rows until there is an id.

    A hash ranks the rows. NumPy's generators may change between versions; SHAKE-256 will not.
    """
    seed = normal_id(student_id)
    if not seed:
        return table.head(0).copy()
    stream = hashlib.shake_256(seed.encode("utf-8", "replace")).digest(8 * len(table))
    ranked = np.argsort(np.frombuffer(stream, dtype=">u8"), kind="stable")
    return table.iloc[np.sort(ranked[:size])].reset_index(drop=True)
