"""Where each upload lists its own members, as on Gradescope, say which work counts for whom.

Partners come and go, and can be added to an upload long after it came. So a student's work is
what the latest export says. An export has no date, and goes by the highest number in it.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace

from autograder.lms.receipts import Receipt, UnitRecord


def is_outdated(record: UnitRecord, upload: Receipt) -> bool:
    """Say whether a later export has given one of its members other work."""
    return any(
        {*work.members} != {*upload.members} or _number(work) != _number(upload)
        for work in _from_later_exports(record, upload).values()
    )


def in_doubt(record: UnitRecord, outdated: Receipt) -> list[str]:
    """Return the members for whom this upload may count after all, though its export looks older.

    It may be of a second assignment, for late work. Or they have joined it since, and so taken
    their own upload, the class's last, out of the export. Or it is the only work that they have.
    """
    before = (each.members for each in record.receipts.values() if _is_same(each, outdated))
    were_in = next(before, outdated.members)
    with_other_work = [
        member
        for member, work in _from_later_exports(record, outdated).items()
        if _number(outdated) > _number(work) or member not in were_in
    ]
    without = (
        member for member in outdated.members if record.work_of(member) not in record.receipts
    )
    return [*with_other_work, *without]


def regroup(record: UnitRecord, came: Collection[str]) -> None:
    """Bring the record's groups up to date with the work that has just been collected."""
    listed = {work: receipt for work, receipt in record.receipts.items() if receipt.members}
    counts = _work_that_counts(listed, record.groups, came)
    if listed:
        others = record.receipts.keys() - listed.keys()
        kept = {member: work for member, work in record.groups.items() if work in others}
        record.groups = {member: work for member, work in (kept | counts).items() if member != work}
    counting = set(counts.values())
    for work, receipt in listed.items():
        if (superseded := work not in counting) != receipt.superseded:
            by_hand = receipt.chosen_by_hand and not superseded
            record.receipts[work] = replace(receipt, superseded=superseded, chosen_by_hand=by_hand)


def end_choices(record: UnitRecord, fresh: Collection[str]) -> list[str]:
    """Let a group's new work replace a notebook that a member gave by hand. Return whose it did."""
    members = [member for member, group in record.groups.items() if group in fresh]
    chosen = [each for each in members if record.receipts.get(each, Receipt()).chosen_by_hand]
    for each in chosen:
        record.receipts[each] = replace(
            record.receipts[each], superseded=True, chosen_by_hand=False
        )
    return chosen


def rename_member(record: UnitRecord, old: str, new: str) -> None:
    """Give the student's right id their extension, and their group unless it has other work."""
    if old in record.extensions:
        record.extensions.setdefault(new, record.extensions.pop(old))
    if old not in record.groups or record.work_of(new) in record.receipts:
        return
    record.groups[new] = record.groups.pop(old)
    for work, receipt in record.receipts.items():
        members = tuple(new if each == old else each for each in receipt.members)
        record.receipts[work] = replace(receipt, members=members)


def _work_that_counts(
    listed: Mapping[str, Receipt], groups: Mapping[str, str], came: Collection[str]
) -> dict[str, str]:
    def standing(pair: tuple[str, str]) -> tuple[bool, bool, int]:
        member, work = pair
        return work in came, groups.get(member, member) == work, _number(listed[work])

    pairs = ((member, work) for work, receipt in listed.items() for member in receipt.members)
    return dict(sorted(pairs, key=standing))


def _from_later_exports(record: UnitRecord, upload: Receipt) -> dict[str, Receipt]:
    theirs = {m: record.receipts.get(record.groups.get(m, m), upload) for m in upload.members}
    return {member: work for member, work in theirs.items() if work.export > upload.export}


def _is_same(one: Receipt, other: Receipt) -> bool:
    return bool(one.members) and one.file_ids == other.file_ids


def _number(upload: Receipt) -> int:
    return int(upload.file_ids[0])
