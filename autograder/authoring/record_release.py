"""Keep a past release's notebooks: `python -m autograder.authoring.record_release VERSION COMMIT`.

`update` tells by them that a file is unedited, and the search for copies that it was published.
"""

import io
import json
import lzma
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from autograder.store.folder import SHIPPED
from autograder.store.shipped import RELEASES, SUFFIX, contents, shipped_files

if __name__ == "__main__":
    version, commit = sys.argv[1:]
    command = ["git", "archive", commit, "notebooks", "solutions"]
    packed = subprocess.run(command, cwd=SHIPPED, check=True, stdout=subprocess.PIPE).stdout
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(fileobj=io.BytesIO(packed)) as tar:
        tar.extractall(scratch, filter="data")
        files = {name: contents(path) for name, path in shipped_files(Path(scratch)).items()}
    (RELEASES / f"{version}{SUFFIX}").write_bytes(lzma.compress(json.dumps(files).encode()))
