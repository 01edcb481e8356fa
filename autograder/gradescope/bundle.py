"""Gather the files of the zip that Gradescope builds its autograder from."""

import sys
from pathlib import Path

import msgspec

from autograder.gradescope.packed_unit import pack_unit
from autograder.gradescope.pins import requirements
from autograder.gradescope.results_file import Known, results_json
from autograder.gradescope.terms import TERMS_FILE, Terms
from autograder.kit.wheel import files_below, package_files
from autograder.notebook.unit import Unit

_HERE = Path(__file__).parent
# Named one by one, since other parts hold the answers to other units.
_PACKAGES = ("grade", "gradescope", "lms", "notebook", "questions", "sandbox")
_MODULES = ("*.py", "store/*.py")


def bundle(unit: Unit, terms: Terms) -> dict[str, bytes]:
    files = {
        "setup.sh": _script("setup.sh", PYTHON="{}.{}".format(*sys.version_info)),
        "run_autograder": _script("run_autograder.sh", DEADLINE=str(terms.deadline_seconds)),
        "requirements.txt": requirements(unit).encode(),
        TERMS_FILE: msgspec.json.format(msgspec.json.encode(terms)),
        "first-results.json": results_json(unit, terms, Known()),
    }
    code = {f"code/{name}": content for name, content in _code().items()}
    return files | pack_unit(unit) | code


def _script(name: str, **values: str) -> bytes:
    text = (_HERE / name).read_text("utf-8")  # as text, for a checkout with Windows' line ends
    for key, value in values.items():
        text = text.replace(f"@{key}@", value)
    return text.encode()


def _code() -> dict[str, bytes]:
    top = _HERE.parent
    paths = (path for pattern in _MODULES for path in sorted(top.glob(pattern)))
    files = {path.relative_to(top).as_posix(): path.read_bytes() for path in paths}
    for package in _PACKAGES:
        files |= {f"{package}/{name}": body for name, body in files_below(top / package).items()}
    return {f"autograder/{name}": content for name, content in files.items()} | package_files()
