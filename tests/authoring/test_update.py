"""`regcourse update`, on courses of each release and on a release that is made up here."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from autograder.authoring import release as releasing
from autograder.authoring.updating import carry_out, originals
from autograder.commands.update import update
from autograder.notebook.ipynb import read_course_notebook
from autograder.store import shipped
from autograder.store.folder import SHIPPED, CourseFolder
from autograder.store.handed_out import handed_out, note_kit
from autograder.store.settings import CONFIG_TEXT
from autograder.store.shipped import contents, earlier_releases, lecture_name, source_name
from course import __version__
from course.errors import CourseError
from tests import support
from tests.batch import small

ONE, TWO, THREE = support.UNITS[:3]
NEW = "99-new"


def stored(cell):
    """A recorded cell as a notebook's file has it."""
    metadata = dict(cell["metadata"])
    if "slide_type" in metadata:
        metadata["slideshow"] = {"slide_type": metadata.pop("slide_type")}
    return cell | {"metadata": metadata}


def old_course(root, version):
    for name, notebook in earlier_releases()[version].items():
        path = root / (name.replace("lecture-", "") if version == "0.1.0" else name)
        cells = [stored(cell) for cell in notebook["cells"]]
        small.write(path, {"cells": cells} if "/" in name else cells[0]["source"].encode())
    (root / "nbgrader_config.py").write_text(CONFIG_TEXT)
    return CourseFolder(root)


@pytest.fixture
def run(monkeypatch, capsys):
    """Update without nbgrader and slides, which one test below does with."""

    def released(folder, unit):
        small.write(folder.release(unit), folder.source(unit).read_bytes())

    monkeypatch.setattr(carry_out, "release", released)
    monkeypatch.setattr("autograder.pages.slides.write_slides", lambda folder, unit: None)

    def run(folder, *units, replace=(), dry_run=False):
        monkeypatch.chdir(folder.root)
        update(list(units), list(replace), dry_run)
        return capsys.readouterr().out

    return run


@pytest.fixture
def first(tmp_path):
    return old_course(tmp_path / "course", "0.1.0")


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """Call this to install a release in which every file has changed, with one more unit."""

    def install():
        new = {}
        for name, path in shipped.shipped_files().items():
            if shipped.unit_of(name) in ("", ONE, TWO):
                new[name] = tmp_path / "next" / name
                small.write(new[name], path.read_bytes())
                add_a_line(new[name], "A correction.")
        for name in (source_name, lecture_name):
            new[name(NEW)] = new[name(TWO)]
        monkeypatch.setattr(shipped, "shipped_files", lambda: new)
        return new

    return install


def add_a_line(path, line, cell=0):
    if path.suffix == ".md":
        return path.write_text(f"{path.read_text('utf-8')}\n{line}\n", "utf-8")
    notebook = read_course_notebook(path)
    notebook["cells"][cell]["source"] += f"\n\n{line}"
    return small.write(path, notebook)


def open_run_and_save(path):
    notebook = read_course_notebook(path)
    for number, cell in enumerate(notebook["cells"]):
        cell |= {"id": f"id{number}", "source": cell["source"].splitlines(keepends=True)}
        cell["metadata"] |= {"editable": True, "jupyter": {"source_hidden": False}}
        cell["metadata"].setdefault("tags", [])
        cell["metadata"].setdefault("slideshow", {"slide_type": ""})
        if cell["cell_type"] == "code":
            cell |= {"execution_count": number, "outputs": [{"output_type": "stream", "text": "1"}]}
    notebook["cells"].append({"cell_type": "code", "source": [], "metadata": {}, "outputs": []})
    notebook["metadata"] = {"language_info": {"version": "3.13"}, "widgets": {}}
    path.write_bytes(json.dumps(notebook, indent=1).replace("\n", "\r\n").encode())


def own_files(folder):
    return {n: c for n, c in small.files(folder, ".").items() if not n.startswith((".", "updates"))}


def broken_links(folder):
    pages = [
        *folder.root.glob("*.md"),
        *folder.root.glob("lectures/*"),
        *folder.root.glob("source/*/*"),
    ]
    links = {
        m
        for p in pages
        for m in re.findall(r"(?:lectures/|\]\()([\w-]+\.ipynb)", p.read_text("utf-8"))
    }
    return [name for name in links if not (folder.root / "lectures" / name).exists()]


def test_every_earlier_release_is_recorded():
    """If not, run `python -m autograder.authoring.record_release VERSION COMMIT`."""
    listed = re.findall(r"^## (\d+\.\d+\.\d+)", (SHIPPED / "CHANGELOG.md").read_text("utf-8"), re.M)
    order = shipped.version_order
    assert {each for each in listed if order(each) < order(__version__)} <= set(earlier_releases())


@pytest.mark.parametrize("version", earlier_releases())
def test_an_unedited_course_becomes_a_new_one(tmp_path, run, version):
    folder = old_course(tmp_path, version)
    for path in (folder.lecture(ONE), folder.source(TWO)):
        open_run_and_save(path)
    assert "Kept" not in run(folder)
    for name, path in shipped.shipped_files().items():
        assert contents(folder.root / name) == contents(path)
    assert all(path.name.startswith("lecture-") for path in folder.root.glob("lectures/*"))
    before = small.files(folder, ".")
    assert run(folder).startswith("The course is up to date")
    assert small.files(folder, ".") == before


def test_an_edit_is_kept_and_shown_until_it_is_given_up(first, run):
    add_a_line(first.source(TWO), "Due on Friday.")
    mine = first.source(TWO).read_bytes()
    said = run(first)
    assert re.search(r"What you changed:\s+## modified cell 1:.*\+  Due on Friday.", said, re.S)
    assert "What this release changes" in (first.root / f"updates/new/{TWO}.diff").read_text(
        "utf-8"
    )
    assert first.source(TWO).read_bytes() == mine
    assert first.lecture(TWO).name == f"{TWO}.ipynb" and not broken_links(first)

    add_a_line(first.root / f"updates/new/{TWO}.ipynb", "Half merged.")
    run(first, replace=[first.source(TWO).relative_to(first.root)])
    assert contents(first.source(TWO)) == contents(shipped.shipped_files()[source_name(TWO)])
    assert first.lecture(TWO).name.startswith("lecture-") and not broken_links(first)
    kept = small.files(first, "updates").values()
    assert mine in kept and any(b"Half merged." in each for each in kept)
    assert not list(first.root.glob("updates/new/*"))


@pytest.mark.parametrize(
    "edit",
    [
        lambda n: small.cell(n, "slope_test")["metadata"]["nbgrader"].update(points=5),
        lambda n: small.delete(n, "slope_prompt"),
        lambda n: n["cells"].reverse(),
        lambda n: n["cells"][0].update(attachments={"a.png": {"image/png": "AAAA"}}),
        lambda n: n["cells"][0]["metadata"].update(slideshow={"slide_type": "skip"}),
        lambda n: n.pop("cells"),
    ],
)
def test_what_counts_as_an_edit(first, run, edit):
    edit(notebook := read_course_notebook(first.source(THREE)))
    small.write(first.source(THREE), notebook)
    assert "Kept, since edited" in run(first)
    assert json.loads(first.source(THREE).read_bytes()) == notebook


def make_kit(folder):
    with zipfile.ZipFile(folder.root / "week.zip", "w") as kit:
        kit.writestr(f"regression-02/assignments/{TWO}.ipynb", "")
        kit.writestr("regression-02/kit.whl", "")


def use_the_exchange(folder):
    (folder.root / "exchange/stats/outbound" / TWO).mkdir(parents=True)
    small.set_option(folder, 'c.CourseDirectory.course_id = "stats"')
    small.set_option(folder, f"c.Exchange.root = {str(folder.root / 'exchange')!r}")


@pytest.mark.parametrize(
    ("sign", "others_too"),
    [
        (make_kit, False),
        (lambda folder: note_kit(folder, [TWO]), False),
        (lambda folder: support.submit(folder, "ann", TWO, b"{}"), True),
        (use_the_exchange, True),
    ],
)
def test_a_unit_that_is_handed_out_changes_only_when_asked(
    first, run, sign, others_too, monkeypatch
):
    """With signs of use and no kit in the folder, nobody can tell which others have gone out."""
    monkeypatch.setattr(carry_out, "explained", lambda plan: {})  # for speed
    sign(first)
    paths = first.source(TWO), first.lecture(TWO), first.source(ONE)
    before = [path.read_bytes() for path in paths]
    assert "Kept, since handed out" in run(first)
    assert [p.read_bytes() == b for p, b in zip(paths, before, strict=True)] == [1, 1, others_too]
    assert not broken_links(first)
    assert f"the earlier {TWO}" in run(first, TWO) and paths[0].read_bytes() != before[0]
    assert "Kept" not in run(first, "all") and not broken_links(first)


def test_a_later_release_reaches_a_course_of_this_one(first, run, next_release):
    run(first)
    open_run_and_save(first.lecture(TWO))
    add_a_line(first.root / "START.md", "Office hours are on Monday.")
    shutil.rmtree(first.source(ONE).parent)
    new = next_release()
    before = small.files(first, ".")
    assert NEW in run(first, dry_run=True) and small.files(first, ".") == before
    said = run(first)
    assert "+  Office hours" in said and not first.source(ONE).exists()
    for name in (lecture_name(TWO), source_name(TWO), lecture_name(NEW), source_name(NEW)):
        assert (first.root / name).read_bytes() == new[name].read_bytes()
    first.lecture(NEW).unlink()
    assert lecture_name(NEW) in run(first).partition("Left out")[2]
    assert not first.lecture(NEW).exists()
    run(first, ONE)
    assert first.source(ONE).exists()


def test_changes_that_were_copied_over_by_hand_are_not_offered_again(first, run, next_release):
    run(first)
    add_a_line(first.source(TWO), "Due on Friday.", cell=1)
    assert "Kept" not in run(first)
    next_release()
    assert "Kept, since edited" in run(first)
    add_a_line(first.source(TWO), "A correction.")
    assert "Kept" not in run(first) and b"Friday" in first.source(TWO).read_bytes()


def test_an_instructors_own_unit_of_the_same_name_is_left_alone(first, run, next_release):
    own = {"cells": [{"cell_type": "markdown", "source": "Mine.", "metadata": {}}]}
    small.write(first.source(NEW), own)
    next_release()
    assert "Kept, since edited" in run(first)
    assert json.loads(first.source(NEW).read_bytes()) == own and not first.lecture(NEW).exists()


def test_bad_requests_change_nothing(first, run, monkeypatch):
    run(first)
    before = small.files(first, ".")
    with pytest.raises(CourseError, match="no unit '02'"):
        run(first, "02")
    with pytest.raises(CourseError, match="is not a file that this release has"):
        run(first, replace=[Path("nbgrader_config.py")])
    monkeypatch.setattr(originals, "__version__", "0.0.9")
    with pytest.raises(CourseError, match="Install the newer one"):
        run(first)
    assert small.files(first, ".") == before


def test_stopped_at_any_write_it_loses_nothing_and_finishes_next_time(tmp_path, run, monkeypatch):
    some = {n: p for n, p in shipped.shipped_files().items() if shipped.unit_of(n) == TWO}
    monkeypatch.setattr(shipped, "shipped_files", lambda: some)
    template = old_course(tmp_path / "template", "0.1.0")
    for path in [
        *template.root.glob("lectures/*"),
        *template.root.glob("source/*/*"),
        *template.root.glob("*.md"),
    ]:
        if TWO not in path.name:
            path.unlink()
    add_a_line(template.source(TWO), "Due on Friday.")
    had, whole = own_files(template).values(), Path.replace
    left, results = [0], []

    def counted(path, target):
        left[0] -= 1
        if not left[0]:
            raise KeyboardInterrupt
        return whole(path, target)

    monkeypatch.setattr(Path, "replace", counted)
    while left[0] <= 0:
        folder = CourseFolder(shutil.copytree(template.root, tmp_path / str(len(results))))
        left[0], asked = len(results) + 1, [folder.source(TWO)]
        try:
            run(folder, replace=asked)
        except KeyboardInterrupt:
            assert all(each in small.files(folder, ".").values() for each in had)
            assert len(list(folder.root.glob("lectures/*"))) == 1
            run(folder, replace=asked)
        results.append(own_files(folder))
    assert len(results) > 6 and all(each == results[-1] for each in results)


def test_an_updated_course_has_its_releases_slides_and_data(tmp_path, monkeypatch):
    folder = support.new_course(tmp_path, ONE)
    assert handed_out(folder) == {}
    new = {name: shipped.shipped_files()[name] for name in (source_name(TWO), lecture_name(TWO))}
    monkeypatch.setattr(shipped, "shipped_files", lambda: new)
    monkeypatch.chdir(folder.root)
    (folder.data / "penguins.csv.gz").unlink()
    update([TWO])
    assert releasing.is_released(folder, TWO) and folder.assignment(TWO).is_file()
    assert (folder.root / f"slides/{TWO}.html").is_file()
    assert (folder.data / "penguins.csv.gz").is_file()
