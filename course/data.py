"""The course's tables. The dictionary and the credits are in data/README.md.

Each loader returns a fresh copy. For the elephants and the air, lectures pass `or_stand_in=True`,
so that they still run on a machine that cannot get the real files. Assignments and their tests
never do. The other tables come inside packages, and are always real.
"""

from functools import cache
from pathlib import Path

import pandas as pd

from course import data_files, packaged

STAND_IN_NOTICE = (
    "SIMULATED DATA: this table is a simulated stand-in, not the real measurements. It was built "
    "to give the same main estimates. Other results, and the shapes in the figures, can differ "
    "from what the text says, which describes the real data."
)
_ELEPHANT_COLUMNS = {
    "id": "Id",
    "sex": "Sex",
    "age": "Age",
    "chest": "Chest",
    "height": "Height",
    "body_mass": "Mass",
}


def elephants(*, or_stand_in: bool = False) -> pd.DataFrame:
    """Return 1470 measurements of 319 Asian elephants: Id, Sex, Age, Chest, Height and Mass."""
    return _load("elephants", or_stand_in)


def air_readings(*, or_stand_in: bool = False) -> pd.DataFrame:
    """Return Iowa's daily air quality readings of 2021, one row per instrument and day."""
    return _load("air_readings", or_stand_in)


def wind(*, or_stand_in: bool = False) -> pd.DataFrame:
    """Return Iowa's daily wind speeds of 2021, one row per instrument and day."""
    return _load("wind", or_stand_in)


def air(*, or_stand_in: bool = False) -> pd.DataFrame:
    """Return the readings joined to the wind by area and day, without incomplete rows."""
    return _load("air", or_stand_in)


def penguins() -> pd.DataFrame:
    """Return 333 Palmer penguins: species, island, bill, flipper, body mass, sex and year."""
    return table("penguins")


def engel() -> pd.DataFrame:
    """Return the yearly income and food spending of 235 Belgian households, in francs."""
    return table("engel")


def co2() -> pd.DataFrame:
    """Return 2225 weeks of CO₂ at Mauna Loa: date, co2 in ppm, and t in years since 1980."""
    return table("co2")


def diabetes() -> pd.DataFrame:
    """Return 442 patients: ten measurements, and the disease's progression a year later."""
    return table("diabetes")


def election() -> pd.DataFrame:
    """Return 944 respondents to the 1996 American National Election Study."""
    return table("election")


def visits() -> pd.DataFrame:
    """Return 20,190 person-years of the RAND Health Insurance Experiment."""
    return table("visits")


def nsw() -> pd.DataFrame:
    """Return the 445 men of the National Supported Work experiment."""
    return table("nsw")


def cps() -> pd.DataFrame:
    """Return 15,992 men of the Current Population Survey, with the columns of `nsw`."""
    return table("cps")


def smokers() -> pd.DataFrame:
    """Return 1566 smokers of 1971: who had quit by 1982, and how much weight they gained."""
    return table("smokers")


def table(name: str) -> pd.DataFrame:
    """Return the table of the loader with this name, without the notice about the stand-in."""
    if name in packaged.PACKAGED:
        return fresh_copy(_read_packaged(data_files.folder_at_hand(), name))
    folder = data_files.find_folder()
    return fresh_copy(_read(folder, name, data_files.holds_stand_in(folder)))


def path(name: str) -> Path:
    """Return the path of a file that the instructor added to the course's data folder."""
    file = data_files.find_folder() / name
    if not file.is_file():
        raise data_files.DataError(f"The data file {name} is missing from {file.parent}.")
    return file


def fresh_copy(rows: pd.DataFrame) -> pd.DataFrame:
    """Return a table that can be changed freely. From pandas 3 on, a column is copied only then."""
    return rows.copy(deep=pd.__version__.startswith("2."))


def _load(name: str, or_stand_in: bool) -> pd.DataFrame:
    folder = data_files.find_folder(or_stand_in=or_stand_in)
    simulated = data_files.holds_stand_in(folder)
    if simulated:
        print(STAND_IN_NOTICE)
    return fresh_copy(_read(folder, name, simulated))


@cache
def _read(folder: Path, name: str, simulated: bool) -> pd.DataFrame:
    # `simulated` is in the cache's key so that real files put into the folder later are noticed.
    if name == "air":
        readings, winds = _read(folder, "air_readings", simulated), _read(folder, "wind", simulated)
        joined = readings.merge(winds, how="left", on=["cbsa_name", "date"])
        return joined.dropna().reset_index(drop=True)
    path = data_files.checked_path(folder, name)
    if name == "elephants":
        rows = pd.read_csv(path, sep=";")[list(_ELEPHANT_COLUMNS)]
        return rows.rename(columns=_ELEPHANT_COLUMNS).dropna().reset_index(drop=True)
    return pd.read_csv(path, parse_dates=["date"], date_format="%m/%d/%y")


@cache
def _read_packaged(folder: Path | None, name: str) -> pd.DataFrame:
    """Read the course's copy. A checkout has none, nor has a course of an earlier release."""
    file = packaged.file_name(name)
    if folder and (folder / file).is_file():
        return packaged.read(folder / file)
    try:
        return packaged.unpack(packaged.pack(name))
    except ModuleNotFoundError as error:
        raise data_files.DataError(
            f"The data file {file} is missing from {folder or data_files.FOLDER_NAME}. It comes "
            "with the kit of each unit that uses it."
        ) from error
