"""The course folder's copies of the tables."""

from pathlib import Path

from autograder.store.files import write_whole
from autograder.store.folder import CourseFolder
from course import data_files, packaged

CREDITS = "README.md"


def add_packaged_tables(folder: CourseFolder) -> list[Path]:
    """Add the tables from packages that the course lacks, with their credits, and return them."""
    files = {table: folder.data / packaged.file_name(table) for table in packaged.PACKAGED}
    missing = {table: file for table, file in files.items() if not file.exists()}
    if missing:
        _add_credits(folder.data / CREDITS)
    for table, file in missing.items():
        write_whole(file, packaged.pack(table))
    return list(missing.values())


def check_table(folder: CourseFolder, table: str) -> None:
    """Raise DataError if the course's copy of this table cannot be used."""
    if table in packaged.PACKAGED:
        packaged.read(folder.data / packaged.file_name(table))
    for part in data_files.TABLES.get(table, ()):
        data_files.checked_path(folder.data, part)


def _add_credits(page: Path) -> None:
    """An earlier release's page lacks the section, and may hold the instructor's own notes."""
    heading = b"## Tables from packages"
    shipped = (data_files.SHIPPED / CREDITS).read_bytes()
    section = heading + shipped.partition(heading)[2].partition(b"\n## ")[0]
    text = page.read_bytes() if page.is_file() else b"# Data\n"
    if heading not in text:
        write_whole(page, text + b"\n" + section)
