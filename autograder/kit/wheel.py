"""Pack `course` as a distribution of its own. It is pure Python, so no build tool is needed."""

import base64
import hashlib
import re
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path

from autograder.store.files import zip_bytes
from course.data_files import FOLDER_NAME, PACKAGE

DISTRIBUTION = "regression_course_kit"
# Not pooch: a kit holds its data, so nothing is ever downloaded.
# JupyterLab reads its default settings from here. Ours open a Markdown file as a page, wrap long
# lines of code, and give a slide show the arrow keys, which would otherwise jump between headings.
# They also keep a question about Jupyter's news from covering the start page.
SETTINGS = "etc/jupyter/labconfig/default_setting_overrides.d/regression-course.json"
NEEDS = (
    "anywidget",
    "ipykernel",
    "ipython",
    "ipywidgets",
    "jupyterlab",
    "jupyterlab-deck",
    "matplotlib",
    "numpy",
    "openpyxl",
    "pandas",
    "pillow",
    "pyspellchecker",
    "rapidfuzz",
    "scikit-learn",
    "scipy",
    "seaborn",
    "statsmodels",
    "traitlets",
)


def files_below(top: Path) -> dict[str, bytes]:
    """Read a folder, without hidden files, caches and a spreadsheet's lock files."""
    paths = (path.relative_to(top) for path in sorted(top.rglob("*")) if path.is_file())
    return {
        path.as_posix(): (top / path).read_bytes()
        for path in paths
        if not any(part.startswith((".", "~$", "__pycache__")) for part in path.parts)
    }


def package_files() -> dict[str, bytes]:
    """Return the `course` package, without any data."""
    return {
        f"course/{name}": content
        for name, content in files_below(PACKAGE).items()
        if name.partition("/")[0] not in ("shipped", FOLDER_NAME)
    }


def wheel_name(version: str) -> str:
    return f"{DISTRIBUTION}-{version}-py3-none-any.whl"


def wheel(version: str, data: Mapping[str, bytes]) -> bytes:
    """Return the wheel. With `data` inside it, a notebook finds the data wherever it is moved."""
    files = {f"course/{FOLDER_NAME}/{name}": content for name, content in data.items()}
    files |= package_files()
    settings = Path(__file__).with_name("jupyterlab.json").read_bytes()
    files[f"{DISTRIBUTION}-{version}.data/data/{SETTINGS}"] = settings
    info = f"{DISTRIBUTION}-{version}.dist-info"
    files[f"{info}/METADATA"] = _lines(
        "Metadata-Version: 2.1",
        f"Name: {DISTRIBUTION.replace('_', '-')}",
        f"Version: {version}",
        "Summary: The data, figures and self-checks of a course on linear regression",
        f"Requires-Python: {metadata.metadata('regression-course')['Requires-Python']}",
        *(f"Requires-Dist: {requirement}" for requirement in _requirements()),
    )
    files[f"{info}/WHEEL"] = _lines(
        "Wheel-Version: 1.0", "Generator: regcourse", "Root-Is-Purelib: true", "Tag: py3-none-any"
    )
    listed = (f'"{name}",sha256={_hash(body)},{len(body)}' for name, body in files.items())
    files[f"{info}/RECORD"] = _lines(*listed, f"{info}/RECORD,,")
    return zip_bytes(files)


def _requirements() -> list[str]:
    """Return NEEDS, with regression-course's own lower bounds and the grader's major pandas."""
    declared = (line for line in metadata.requires("regression-course") or [] if ";" not in line)
    bounded = {re.split(r"[^\w-]", line)[0]: line for line in declared}
    # Between major versions, the same code gives other values with no error to show for it.
    bounded["pandas"] += f",=={metadata.version('pandas').partition('.')[0]}.*"
    return [bounded.get(name, name) for name in NEEDS]


def _hash(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")


def _lines(*lines: str) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
