"""Keep the documents and data that came with a notebook."""

from collections.abc import Sequence
from pathlib import Path

from autograder.lms.people import slug
from autograder.lms.sorting import Candidate
from autograder.store.files import write_whole
from autograder.store.submitted import OTHER_FILES, other_files


def add_documents(place: Path, documents: Sequence[Candidate]) -> None:
    """Keep these beside the notebook, after any that are there already."""
    there = [path.read_bytes() for path in other_files(place)]
    new = (each for each in documents if each.content not in there)
    for number, each in enumerate(new, start=len(there) + 1):
        stem, ending = slug(Path(each.file.name).stem), slug(each.file.ending)
        name = f"{number}-{stem}.{ending}".rstrip(".")
        write_whole(place / OTHER_FILES / name, each.content)
