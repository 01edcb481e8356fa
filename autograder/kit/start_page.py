"""What a kit tells its students: the course's start page, and how to install."""

from autograder.store.folder import CourseFolder

# This is read as plain text too, before JupyterLab is there to show it as a page.
INSTALLING = """\
## Installing and starting

You need Python 3.11 or later. Unpack the kit's zip, open a terminal in its
folder, and type one line.

On Linux and macOS:

    python3 start.py

On Windows:

    py start.py

That makes the folder `regression` in your home folder, installs what the
course needs inside it, and opens it in JupyterLab. Do all your work there.

- To come back, type the same line in `regression`. That needs no internet.
- With each later kit, do as with the first. Its units join the others, and
  your own work is never replaced.

With nothing installed, as on a Chromebook or a tablet, use Google Colab. Go to
colab.research.google.com, choose File > Upload notebook, and pick one from the
kit's `colab` folder. Run its first cell, and then the rest. To hand it in,
choose Runtime > Restart session and run all, read the summary at the end, and
choose File > Download > Download .ipynb.
"""
_STAND_IN = "> In this course, the elephants and Iowa's air are **simulated data**.\n\n"


def start_page(folder: CourseFolder, *, simulated: bool) -> str:
    """Return the course's page with all its links, the note on its data, and how to install."""
    file = folder.root / "START.md"
    page = file.read_text("utf-8-sig", "replace") if file.is_file() else "# Linear regression"
    return f"{_STAND_IN * simulated}{page.rstrip()}\n\n{INSTALLING}"
