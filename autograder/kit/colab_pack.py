"""What the first cell of a Colab copy carries: `course`, and the files of that one notebook."""

import hashlib
import io
import json
import lzma
import zipfile
from collections.abc import Mapping, Sequence
from functools import lru_cache

from autograder.kit.wheel import package_files
from course.colab.arrival import CONTENTS
from course.data_files import FOLDER_NAME

# Of compressed data. With `course`, and as text, a cell then stays under about a megabyte.
MOST_DATA = 600_000
_NEVER_THAT_SMALL = 30 * MOST_DATA
# For each module that Colab lacks, or once lacked, what to install without its dependencies.
FOR_SELF_CHECKS = {"rapidfuzz": "rapidfuzz", "spellchecker": "pyspellchecker"}
FOR_WIDGETS = {"anywidget": "anywidget<0.10", "psygnal": "psygnal"}


def packed(
    data: Mapping[str, bytes],
    libraries: Mapping[str, str],
    *,
    questions: Sequence[Mapping[str, object]] = (),
    others: Mapping[str, bytes] | None = None,
) -> list[bytes]:
    """Return the parts of a first cell. `others` go into the package, beside its code.

    Data files go in from the smallest up. The student uploads any that there is no room for.
    """
    parts, uploads, room = [_part(*package_files().items())], {}, MOST_DATA
    for name, content in sorted(data.items(), key=lambda file: len(file[1])):
        may_fit = len(content) < _NEVER_THAT_SMALL
        if may_fit and len(part := _part((f"course/{FOLDER_NAME}/{name}", content))) <= room:
            parts.append(part)
            room -= len(part)
        else:
            uploads[name] = hashlib.sha256(content).hexdigest()
    contents = {"libraries": libraries, "uploads": uploads, "questions": questions}
    rest = {CONTENTS: json.dumps(contents).encode(), **(others or {})}
    return [*parts, _part(*((f"course/{name}", content) for name, content in rest.items()))]


@lru_cache(maxsize=8)  # most notebooks share their parts, and compressing them is slow
def _part(*files: tuple[str, bytes]) -> bytes:
    plain = io.BytesIO()
    with zipfile.ZipFile(plain, "w") as archive:
        for name, content in files:
            archive.writestr(zipfile.ZipInfo(name), content)
    return lzma.compress(plain.getvalue())
