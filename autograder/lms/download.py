"""Read from the names in a download which LMS wrote it, and whose each file is."""

from collections import defaultdict
from dataclasses import dataclass

from autograder.lms.adapter import Context, Lms, Sender, Sent
from autograder.lms.adapters import PLAIN, SYSTEMS
from autograder.lms.archive import File


@dataclass(frozen=True)
class Download:
    lms: Lms
    sent: dict[Sender, list[Sent]]
    nobodys: list[File]


def sort_by_sender(files: list[File], context: Context) -> Download:
    """Give each file, clutter aside, to its sender, by the first LMS to explain most of them."""
    lms, sent = PLAIN, list[Sent]()
    for system in SYSTEMS:
        if len(sent) >= len(files) / 2:
            break
        if len(read := system.read_download(files, context)) > len(sent):
            lms, sent = system, read
    by_key = defaultdict(list)
    for each in sent or PLAIN.read_download(files, context):
        by_key[each.sender.key].append(each)
    owned = {each.file.path for theirs in by_key.values() for each in theirs}
    nobodys = [file for file in files if file.path not in owned]
    return Download(lms, {theirs[0].sender: theirs for theirs in by_key.values()}, nobodys)
