"""Each week's kit joins the last in one folder, and never replaces a student's work."""

import ast
import json
import sys
from pathlib import Path

import pytest

from autograder.kit import start
from tests.kit.student import unpack

ONE, TWO = "assignments/one.ipynb", "assignments/two.ipynb"
PAGE = f"[One]({ONE}), [Two]({TWO})\n"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "my course"


@pytest.fixture
def kit(tmp_path):
    def unpacked(week, files, simulated=False):
        files = {name: text.encode() for name, text in files.items()}
        described = {
            "made": f"2026-01-0{week}",
            "simulated": simulated,
            "wheel": f"kit-{week}-any.whl",
            "files": {name: start.digest(content) for name, content in files.items()},
            "start_page": PAGE,
        }
        files |= {start.KIT_FILE: json.dumps(described).encode(), described["wheel"]: b""}
        return unpack({f"kit {week}/{name}": body for name, body in files.items()}, tmp_path)

    return unpacked


def assignments(folder):
    return {path.name: path.read_text("utf-8") for path in (folder / "assignments").iterdir()}


@pytest.mark.parametrize("order", [(1, 2), (2, 1), (1, 2, 1, 2, 1)])
def test_kits_give_the_same_folder_in_any_order(kit, folder, order):
    kits = {1: kit(1, {ONE: "1", "words": "old"}), 2: kit(2, {TWO: "2", "words": "new"})}
    for week in order:
        start.join(kits[week], folder)
    assert assignments(folder) == {"one.ipynb": "1", "two.ipynb": "2"}
    assert (folder / "words").read_text("utf-8") == "new"
    assert (folder / "START.md").read_text("utf-8") == PAGE
    assert [path.name for path in folder.glob(".kit/*.whl")] == ["kit-2-any.whl"]


def test_the_start_page_links_to_what_is_there_and_nothing_else(kit, folder):
    start.join(kit(1, {ONE: "", "assignments/our quiz.ipynb": ""}), folder)
    page = (folder / "START.md").read_text("utf-8")
    assert page.startswith(f"[One]({ONE}), Two\n")
    assert "](<assignments/our quiz.ipynb>)" in page


def test_work_is_kept_and_a_corrected_assignment_arrives_beside_it_once(kit, folder, capsys):
    start.join(kit(1, {ONE: "blank"}), folder)
    (folder / ONE).write_text("my answers")
    start.join(kit(2, {ONE: "blank"}), folder)
    assert assignments(folder) == {"one.ipynb": "my answers"}
    for _ in range(2):
        start.join(kit(3, {ONE: "corrected"}), folder)
    assert capsys.readouterr().out.count("one (version 2).ipynb") == 1
    start.join(kit(4, {ONE: "corrected again"}), folder)
    assert assignments(folder) == {
        "one.ipynb": "my answers",
        "one (version 2).ipynb": "corrected",
        "one (version 3).ipynb": "corrected again",
    }


def test_work_that_no_kit_brought_is_kept(kit, folder):
    unpack({ONE: b"copied in by hand"}, folder)
    start.join(kit(1, {ONE: "blank"}), folder)
    assert (folder / ONE).read_text("utf-8") == "copied in by hand"


def test_work_begun_in_the_unpacked_kit_comes_along_and_is_kept(kit, folder):
    unpacked = kit(1, {ONE: "blank"})
    (unpacked / ONE).write_text("my answers")
    start.join(unpacked, folder)
    start.join(kit(2, {ONE: "corrected"}), folder)
    assert (folder / ONE).read_text("utf-8") == "my answers"


def test_a_deleted_file_comes_back(kit, folder):
    start.join(kit(1, {ONE: "blank"}), folder)
    (folder / ONE).unlink()
    start.join(kit(1, {ONE: "blank"}), folder)
    assert (folder / ONE).read_text("utf-8") == "blank"


def test_real_and_simulated_data_are_not_mixed(kit, folder):
    start.join(kit(1, {ONE: ""}, simulated=True), folder)
    with pytest.raises(SystemExit, match="--folder"):
        start.join(kit(2, {TWO: ""}), folder)
    assert not (folder / TWO).exists()


def test_half_a_kit_adds_nothing(kit, folder):
    unpacked = kit(1, {ONE: "", TWO: ""})
    (unpacked / TWO).unlink()
    with pytest.raises(SystemExit, match="lacks assignments/two"):
        start.join(unpacked, folder)
    assert not folder.exists()


def test_an_old_python_is_told_what_to_install(monkeypatch):
    ast.parse(Path(start.__file__).read_bytes(), feature_version=(3, 8))
    monkeypatch.setattr(start, "OLDEST_PYTHON", (3, sys.version_info.minor + 1))
    with pytest.raises(SystemExit, match=r"python\.org"):
        start.main()


def test_a_python_that_cannot_make_an_environment_names_the_package(kit, folder, monkeypatch):
    start.join(kit(1, {ONE: ""}), folder)
    monkeypatch.setattr(start.subprocess, "call", lambda command: 1)
    with pytest.raises(SystemExit, match="python3-venv"):
        start.install(folder)
