"""Where the three data files are: in a course or kit, in REGCOURSE_DATA, or downloaded once."""

import hashlib
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from course.colab.arrival import CONTENTS
from course.errors import CourseError

PACKAGE = Path(__file__).parent
FOLDER_NAME = "course-data"
VOCABULARY_FILE = "vocabulary.toml"
# A wheel carries data/ inside the package; a checkout keeps it beside the package.
SHIPPED = PACKAGE / "shipped" if (PACKAGE / "shipped").is_dir() else PACKAGE.parent / "data"
STAND_IN = SHIPPED / "stand-in"
IS_CARRIED = (PACKAGE / CONTENTS).is_file()  # the package came inside a notebook's Colab copy
TIMEOUT_SECONDS = 5
# Shorter, because it is spent on each of the host's addresses when a firewall drops the packets.
CONNECT_SECONDS = 2

_BY_HAND = "or set REGCOURSE_DATA to a folder that holds the three data files."
_WRONG_HASH = "is not the published file (its SHA-256 hash differs), so it was not used."


class DataError(CourseError):
    """The data cannot be used."""


class UnreachableError(DataError):
    """The real files are not on this machine and could not be downloaded."""


@dataclass(frozen=True)
class DataFile:
    """A public file and its simulated stand-in, each pinned by its hash."""

    name: str
    address: str
    sha256: str
    simulated_name: str
    simulated_sha256: str


_IOWA = (
    "https://raw.githubusercontent.com/lebebr01/psqf_6243/"
    "7f4223bf7ed8ce7ae94691f1bc6709ba0dfb524a/data/"
)
_SRM_DATA = (
    "https://raw.githubusercontent.com/PeterKDunn/SRMData/"
    "c6e9fbd6fcf75b807d0552115c7243d232294d0d/data-raw/"
)
FILES = {
    "elephants": DataFile(
        "sex-specific-dataset.csv",
        _SRM_DATA,
        "c7f337bece2f7951baccaad780e67eaeaf1f28a34b60f6310125748459ca2178",
        "simulated-elephants.csv",
        "d982d50fa1dd9534102ba6b5cc04a80654ad87acc9ffde7be7631a2ddb848c50",
    ),
    "air_readings": DataFile(
        "iowa_air_quality_2021.csv",
        _IOWA,
        "8e70759a1ffd7106dadc16a706a86db0681875a30764be40780deac91b648cef",
        "simulated-air-readings.csv",
        "419258cf9451a59e5c3844268355436fae43e7a6b86254e847249abaa5fa121b",
    ),
    "wind": DataFile(
        "daily_WIND_2021-iowa.csv",
        _IOWA,
        "9d53a862d0d9152b69644dfc3ff4dd9ff68b46596fdc8cea1e0f32c61d4b631b",
        "simulated-wind.csv",
        "f2c28de19affefacdc450980c816af3ceb6222fd6515c025db0530a1c8118f36",
    ),
}

# Each table that `course.data` makes from those files, and the files that it needs.
TABLES = {name: (name,) for name in FILES} | {"air": ("air_readings", "wind")}


def find_folder(*, or_stand_in: bool = False) -> Path:
    """Return the folder that holds the data, downloading the real files if there is none.

    The copy in a course or a kit comes first, so that its students and its grader read the same
    bytes whatever their environment says. With `or_stand_in`, a failed download gives STAND_IN.
    """
    return folder_at_hand() or (_download_or_stand_in() if or_stand_in else download())


def folder_at_hand() -> Path | None:
    """Return the data folder of a course or kit, or else the one that REGCOURSE_DATA names."""
    if IS_CARRIED and (PACKAGE / FOLDER_NAME).is_dir():
        return PACKAGE / FOLDER_NAME
    # No shell expands the ~ of a value that was set with %env in a notebook.
    named = os.path.expanduser(os.environ.get("REGCOURSE_DATA", ""))  # noqa: PTH111
    if named and not Path(named).is_dir():
        raise DataError(f"REGCOURSE_DATA is set to {named}, which is not a folder.")
    here = Path.cwd()
    # The latest kit holds only its own data. The folder that it was installed in has every kit's.
    joined = [place.parent for place in PACKAGE.parents if place.name == ".kit"]
    for place in (here, *here.parents, *joined, PACKAGE):
        if (place / FOLDER_NAME).is_dir():
            return place / FOLDER_NAME
    return Path(named).absolute() if named else None


@cache
def _download_or_stand_in() -> Path:
    """Decide once, so that a lecture waits once and never mixes real and simulated tables."""
    try:
        return download()
    except UnreachableError:
        return STAND_IN


def download() -> Path:
    """Fetch the real files that the user's cache lacks, and return the cache."""
    import pooch  # slow to import, and needed once per machine

    pooch.get_logger().setLevel("WARNING")  # its progress goes to stderr, which looks like an error
    folder = Path(pooch.os_cache("regression-course"))
    for file in FILES.values():
        try:
            pooch.retrieve(
                file.address + file.name,
                known_hash=f"sha256:{file.sha256}",
                fname=file.name,
                path=folder,
                downloader=pooch.HTTPDownloader(timeout=(CONNECT_SECONDS, TIMEOUT_SECONDS)),
            )
        except PermissionError as error:
            raise UnreachableError(
                f"{file.name} could not be saved in {folder}. Make that folder writable, {_BY_HAND}"
            ) from error
        except OSError as error:
            raise UnreachableError(
                f"{file.name} could not be downloaded. Connect to the internet, {_BY_HAND}"
            ) from error
        except ValueError as error:
            raise DataError(
                f"The download of {file.name} {_WRONG_HASH} A network's sign-in page can cause "
                f"this. Try another network, {_BY_HAND}"
            ) from error
    return folder


def holds_stand_in(folder: Path) -> bool:
    """Say whether a data folder holds the simulated files and none of the real ones."""
    real = any((folder / file.name).exists() for file in FILES.values())
    return not real and any((folder / file.simulated_name).exists() for file in FILES.values())


def checked_path(folder: Path, table: str) -> Path:
    """Return the file of one table, refusing one whose bytes have changed."""
    file = FILES[table]
    simulated = holds_stand_in(folder)
    path = folder / (file.simulated_name if simulated else file.name)
    if not path.is_file():
        raise DataError(f"The data file {path.name} is missing from {folder}.")
    expected = file.simulated_sha256 if simulated else file.sha256
    if hashlib.sha256(path.read_bytes()).hexdigest() != expected:
        raise DataError(
            f"{path} {_WRONG_HASH} Replace it with a fresh copy; saving it from a spreadsheet is "
            "enough to change it."
        )
    return path
