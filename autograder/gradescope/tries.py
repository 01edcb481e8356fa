"""Count the earlier uploads that showed their verdicts at once.

Gradescope passes on the results of the latest upload alone, so each upload's results carry the
count forward.
"""

from datetime import datetime
from typing import Any

import msgspec

TRIES_KEY = "regcourse_tries_used"  # in the results' extra_data


class _Earlier(msgspec.Struct):
    submission_time: datetime
    score: float | None = None
    autograder_error: Any = False
    results: dict[str, Any] | None = None


class _Metadata(msgspec.Struct):
    created_at: datetime
    previous_submissions: list[_Earlier]


def tries_used(metadata: bytes) -> int:
    """Read submission_metadata.json. A regrade gives the same count, whatever came since."""
    upload = msgspec.json.decode(metadata, type=_Metadata, strict=False)
    earlier = [e for e in upload.previous_submissions if e.submission_time < upload.created_at]
    used = 0
    for each in sorted(earlier, key=lambda each: each.submission_time):
        extra = (each.results or {}).get("extra_data") or {}
        if TRIES_KEY in extra:
            used = int(extra[TRIES_KEY])
        # With no count to go by, a score of 0 is taken for a failure of ours.
        elif not each.autograder_error and each.score != 0:
            used += 1
    return used
