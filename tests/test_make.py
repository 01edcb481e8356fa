"""`make` with a Python that will not do, and with a .venv that such a one left behind."""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

pytestmark = [pytest.mark.posix, pytest.mark.skipif(not shutil.which("make"), reason="needs make")]
ROOT = Path(__file__).parents[1]
TOO_OLD = "import sys; sys.version_info = (3, 9, 6)"
AS_ON_DEBIAN = "import sys; sys.modules['ensurepip'] = None"


def write_python(path, at_start):
    """Write a program that is this Python, but runs a line of ours first."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_name("sitecustomize.py").write_text(at_start, "utf-8")
    script = f'#!/bin/sh\nPYTHONPATH="{path.parent}" exec "{sys.executable}" "$@"\n'
    path.write_text(script, "utf-8")
    path.chmod(0o755)


@pytest.fixture
def make(tmp_path):
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy(ROOT / name, tmp_path)

    def run(*arguments, python=""):
        write_python(tmp_path / "bin" / "python3", python)
        env = {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"}
        options = {"cwd": tmp_path, "env": env, "capture_output": True, "encoding": "utf-8"}
        return subprocess.run(["make", *arguments], **options)

    return run


@pytest.mark.parametrize(
    ("python", "needed"),
    [(TOO_OLD, "needs Python 3.11 or later"), (AS_ON_DEBIAN, "apt install python3-venv")],
)
def test_it_stops_first_and_says_what_is_needed(make, tmp_path, python, needed):
    done = make("test", python=python)
    assert done.returncode and needed in done.stderr
    assert not (tmp_path / ".venv").exists()


@pytest.mark.parametrize("fault", ["too old", "no pip", "its Python is gone", None])
def test_only_an_unsound_venv_is_made_anew(make, tmp_path, fault):
    python = tmp_path / ".venv" / "bin" / "python"
    if fault == "no pip":
        venv.create(tmp_path / ".venv", symlinks=True)
    else:
        write_python(
            python, TOO_OLD if fault == "too old" else "import sys; sys.modules['pip'] = sys"
        )
    if fault == "its Python is gone":
        python.unlink()
        python.symlink_to(tmp_path / "gone")
    (tmp_path / ".venv" / "installed").touch()
    planned = make("--dry-run", "demo").stdout
    assert ("-m venv" in planned, "pip install" in planned) == (bool(fault), bool(fault))


def test_the_old_venvs_python_does_not_make_the_new_one(make, tmp_path):
    write_python(tmp_path / ".venv" / "bin" / "python3", TOO_OLD)
    assert make("venv").returncode == 0
    subprocess.run([tmp_path / ".venv" / "bin" / "python", "-c", "import pip"], check=True)
