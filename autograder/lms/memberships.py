"""Where each upload lists its own members, as on Gradescope, say which work counts for whom.

Partners come and go between uploads. A student's latest counts, whether alone or in a group.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

from autograder.lms.receipts import UnitRecord


def regroup(record: UnitRecord, came: Collection[str]) -> Iterator[str]:
    """Bring the record's groups up to date. Yield the work in this download that is superseded."""
    listed = {work: receipt for work, receipt in record.receipts.items() if receipt.members}
    in_order = sorted(listed, key=lambda work: (int(listed[work].file_ids[0]), work in came))
    counts = {member: work for work in in_order for member in listed[work].members}
    if listed:
        others = record.receipts.keys() - listed.keys()
        kept = {member: work for member, work in record.groups.items() if work in others}
        record.groups = {member: work for member, work in (kept | counts).items() if member != work}
    counting = set(counts.values())
    for work, receipt in listed.items():
        if (superseded := work not in counting) != receipt.superseded:
            by_hand = receipt.chosen_by_hand and not superseded
            record.receipts[work] = replace(receipt, superseded=superseded, chosen_by_hand=by_hand)
        if superseded and work in came:
            yield work
