"""A student's computer, where regression-course has never been."""

import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path


def unpack(files, place):
    for name, content in files.items():
        (place / name).parent.mkdir(parents=True, exist_ok=True)
        (place / name).write_bytes(content)
    return place / name.partition("/")[0]


class Student:
    def __init__(self, home):
        self.home, self.folder = home, home / "regression"
        self.python = _linked_python(self.folder / ".kit" / "python")
        self.env = {name: value for name, value in os.environ.items() if "REGCOURSE" not in name}
        self.env |= {"HOME": str(home), "PYTHONPATH": "", "PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1"}

    def run(self, *command, cwd=None):
        env = self.env | {"MPLBACKEND": "agg"}
        done = subprocess.run(
            command, cwd=cwd or self.folder, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
        return done.stdout

    def install(self, kit):
        unpacked = unpack(kit, self.home / "Downloads")
        self.run(sys.executable, "-I", "-S", "start.py", "--install-only", cwd=unpacked)


def _linked_python(place):
    """A new environment, with links to the libraries here in place of a slow installation."""
    venv.create(place, symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": place}))
    for path in Path(sysconfig.get_path("purelib")).iterdir():
        ours = path.name in ("course", "autograder") or "regression_course" in path.name
        if not ours and path.suffix != ".pth":
            (packages / path.name).symlink_to(path)
    shared = Path(sys.prefix, "share", "jupyter")
    for path in (shared / "lab", shared / "kernels", *shared.glob("labextensions/*")):
        if path.name != "@jupyter":  # nbgrader's, which a kit does not install
            link = place / path.relative_to(sys.prefix)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path)
    return place / "bin" / "python"
