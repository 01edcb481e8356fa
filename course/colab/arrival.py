"""Put to use the `course` that a Colab copy's first cell has just unpacked into a new folder.

That cell runs this file as a script, before `course` can be imported. Nothing that is installed
is changed: the package is on this kernel's path alone, and so are the libraries that it lacked.
"""

import atexit
import hashlib
import importlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

CONTENTS = "carried.json"  # in a package that came inside a notebook, and in no other
_PIP_SECONDS = 90


def arrive(package: Path) -> None:
    atexit.register(shutil.rmtree, package.parent, ignore_errors=True)
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":  # plain nbgrader has its own course
        return
    contents = json.loads((package / CONTENTS).read_bytes())
    lacking = _add_libraries(contents["libraries"])
    # Any other `course` is a stranger's, or a folder of that name. Ours keeps what it knows.
    if "course.record" not in sys.modules:
        for name in [name for name in sys.modules if name.partition(".")[0] == "course"]:
            del sys.modules[name]
        sys.path.insert(0, str(package.parent))
    from course.data_files import FOLDER_NAME, PACKAGE, DataError

    uploads = contents["uploads"] if (PACKAGE / CONTENTS).is_file() else {}  # or a kit has them
    if wanted := _take_uploads(uploads, PACKAGE / FOLDER_NAME):
        raise DataError(
            f"Too large to come inside this notebook: {', '.join(wanted)}. Upload each, unchanged, "
            f"from the kit's {FOLDER_NAME} folder, with the folder icon on the left. Then run "
            "this cell again."
        )
    print("Ready. Go on to the next cell.")
    if lacking:
        print(
            f"Could not install {' and '.join(lacking)}. To try again, restart and run all. "
            "Self-checks work all the same, but may not recognize a misspelt word. Grading will."
        )


def _add_libraries(needs: Mapping[str, str]) -> list[str]:
    """Install each module's requirement if the module is missing, and return those that failed."""
    if not (missing := sorted(need for module, need in needs.items() if not find_spec(module))):
        return []
    name = hashlib.sha256(repr((sys.version, missing)).encode()).hexdigest()[:12]
    try:
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
        home = cache / "regression-course" / f"libraries-{name}"
        if not home.is_dir():
            _install(missing, home)
    except (OSError, RuntimeError, subprocess.SubprocessError):
        return [module for module in needs if not find_spec(module)]
    sys.path.append(str(home))  # last, so that it hides nothing
    importlib.invalidate_caches()
    return []


def _install(requirements: list[str], home: Path) -> None:
    """Fill the folder wholly or not at all."""
    print("Installing. This takes a few seconds.", flush=True)
    home.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home.parent) as scratch:
        target = Path(scratch, "libraries")
        pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--only-binary", ":all:"]
        command = [*pip, "--retries", "1", "--target", str(target), *requirements]
        subprocess.run(command, check=True, capture_output=True, timeout=_PIP_SECONDS)
        with suppress(OSError):  # another notebook was quicker
            target.rename(home)


def _take_uploads(digests: Mapping[str, str], data: Path) -> list[str]:
    """Copy in the files that are beside the notebook or in its kit, and return the others."""
    here, wanted = Path.cwd(), []
    for name, digest in digests.items():
        # A second upload of a file is saved as "NAME (1)".
        places = [data / name, *(up / data.name / name for up in here.parents)]
        places += [*here.glob(f"*{Path(name).suffix}")]
        found = (p for p in places if p.is_file() and _digest(p) == digest)
        if (source := next(found, None)) is None:
            wanted.append(name)
        elif source != data / name:
            (data / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, data / name)
    return wanted


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


if __name__ == "__main__":
    arrive(Path(__file__).parents[1])
