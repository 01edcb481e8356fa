"""Add this kit to your course folder, install what it needs, and open JupyterLab there.

Your own work is never replaced. Run inside the course folder, this just opens JupyterLab.
"""

# Students run this file by itself, with whatever Python they have. So it needs only the standard
# library, and an old Python must get as far as being told that it is too old.
from __future__ import annotations

import argparse
import hashlib
import itertools
import json
import os
import re
import signal
import subprocess
import sys
from collections.abc import Collection
from pathlib import Path
from typing import Any

OLDEST_PYTHON = (3, 11)
KIT_FILE = "kit.json"
START_PAGE = "START.md"
# In the course folder: its Python, the newest wheel, and the record of what the kits have added.
PRIVATE = ".kit"
RECORD = f"{PRIVATE}/added.json"
_IS_INSTALLED = (
    "import sys, importlib.metadata as m; sys.exit(m.version(sys.argv[1]) != sys.argv[2])"
)
_NOTEBOOK_LINK = re.compile(r"\[([^\]]+)\]\(((?:lectures|assignments|practice)/[^)#]+)[^)]*\)")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def linked(page: str, files: Collection[str]) -> str:
    """Fit the start page to these files: unlink the notebooks that they lack, and list others."""
    named = {link[2] for link in _NOTEBOOK_LINK.finditer(page)}
    others = "".join(
        f"- [{name}](<{name}>)\n"
        for name in sorted(files)
        if name.endswith(".ipynb") and name not in named
    )
    page = _NOTEBOOK_LINK.sub(lambda link: link[0] if link[2] in files else link[1], page)
    return f"{page}\n## More notebooks\n\n{others}" if others else page


def join(unpacked: Path, folder: Path) -> None:
    """Add a kit's files to the course folder. Kits may come in any order, and more than once."""
    kit = _read(unpacked / KIT_FILE)
    record = _read(folder / RECORD) if (folder / RECORD).is_file() else {"newest": kit, "files": {}}
    if kit["simulated"] != record["newest"]["simulated"]:
        sys.exit(
            f"Of this kit and the earlier ones in {folder}, one has real data and the other "
            "simulated data. Keep them apart: add --folder and the name of a new folder."
        )
    if missing := [
        name for name in (*kit["files"], kit["wheel"]) if not (unpacked / name).exists()
    ]:
        sys.exit(f"This kit lacks {missing[0]}. Unpack its zip again, into a new folder.")
    added = record["files"]
    for name, built in kit["files"].items():
        _add(folder, name, (unpacked / name).read_bytes(), [kit["made"], built], added)
    newest = record["newest"] = max(kit, record["newest"], key=lambda each: str(each["made"]))
    if newest is kit:
        _write(folder / PRIVATE / kit["wheel"], (unpacked / kit["wheel"]).read_bytes())
    page = linked(newest["start_page"], added).encode()
    _add(folder, START_PAGE, page, [newest["made"], digest(page)], added)
    _write(folder / RECORD, json.dumps(record).encode())
    for wheel in (folder / PRIVATE).glob("*.whl"):
        if wheel.name != newest["wheel"]:
            wheel.unlink()


def _add(
    folder: Path, name: str, content: bytes, issue: list[str], added: dict[str, list[str]]
) -> None:
    """Add one file. `issue` and the values of `added` hold a kit's time, and the file's digest."""
    path = folder / name
    made, built = issue
    last_made, last_built = added.get(name, ("", ""))
    if not path.exists():
        _write(path, content)
    elif made < last_made:
        return
    elif built != last_built and path.read_bytes() != content:
        if digest(path.read_bytes()) == last_built:
            _write(path, content)
        else:
            names = (f"{path.stem} (version {n}){path.suffix}" for n in itertools.count(2))
            beside = next(new for new in map(path.with_name, names) if not new.exists())
            _write(beside, content)
            print(f"Your {name} is as you left it. This kit's is beside it, as {beside.name}.")
    added[name] = issue


def install(folder: Path) -> Path:
    """Return the folder's own Python, with the newest kit installed in it."""
    home = folder / PRIVATE / "python"
    python = home / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    wheel = _read(folder / RECORD)["newest"]["wheel"]
    if _works(python, "-c", _IS_INSTALLED, *wheel.split("-")[:2]):
        return python
    print(
        "Installing. The first time, this needs the internet and takes a few minutes.", flush=True
    )
    # A Python that was half made, or whose original has been removed, is made again.
    make = (sys.executable, "-m", "venv", "--clear", home)
    if not _works(python, "-m", "pip", "--version") and subprocess.call(make):
        sys.exit(
            "Python could not make an environment for the course. On Debian and Ubuntu, run "
            "`sudo apt install python3-venv`. Then run this again."
        )
    # Students have no compiler, and some newest releases have no wheel for an Intel Mac.
    pip = (python, "-m", "pip", "install", "--only-binary=:all:")
    if subprocess.call([*pip, folder / PRIVATE / wheel]):
        sys.exit("The installation failed, as pip says above. Check the internet, and try again.")
    return python


def open_jupyterlab(python: Path, folder: Path, options: list[str]) -> int:
    env = {**os.environ, "PATH": f"{python.parent}{os.pathsep}{os.environ.get('PATH', '')}"}
    if sys.platform != "win32" and os.geteuid() == 0:  # as in a container
        options = [*options, "--allow-root"]
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for JupyterLab, which asks first
    return subprocess.call([python, "-m", "jupyterlab", START_PAGE, *options], cwd=folder, env=env)


def _works(*command: str | Path) -> bool:
    return Path(command[0]).exists() and not subprocess.run(command, capture_output=True).returncode


def _read(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _write(path: Path, content: bytes) -> None:
    """Write the whole file or, if interrupted, none of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.write_bytes(content)
    partial.replace(path)


def main() -> int:
    if sys.version_info < OLDEST_PYTHON:
        sys.exit(
            f"This is Python {sys.version.split()[0]}, and the course needs 3.11 or later. Install "
            "it from https://www.python.org/downloads/, open a new terminal, and run this again."
        )
    here = Path(__file__).resolve().parent
    usual = here if (here / RECORD).is_file() else Path.home() / "regression"
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="Other options go to JupyterLab.", allow_abbrev=False
    )
    parser.add_argument("--folder", type=Path, default=usual, help="the course folder to use")
    parser.add_argument("--install-only", action="store_true", help="do not open JupyterLab")
    asked, options = parser.parse_known_args()
    folder = asked.folder.expanduser().resolve()
    try:
        if (here / KIT_FILE).is_file():
            join(here, folder)
        elif not (folder / RECORD).is_file():
            sys.exit("The rest of the kit is not here. Unpack the whole zip, and run this there.")
        python = install(folder)
    except OSError as error:
        sys.exit(f"The course could not be set up in {folder}: {error}")
    print(f"Your course, and all your work, is in {folder}", flush=True)
    return 0 if asked.install_only else open_jupyterlab(python, folder, options)


if __name__ == "__main__":
    sys.exit(main())
