"""Start one of the sandbox's programs in a new Python, without the instructor's environment."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

# What Python and the libraries need to start. A student's process then drops these too.
_PASSED_ON = (
    *("HOME", "USERPROFILE", "SYSTEMROOT", "WINDIR", "LOCALAPPDATA", "XDG_CACHE_HOME"),
    *("MPLCONFIGDIR", "PYTHONHOME", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"),
)
_ONE_THREAD = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


def spawn(module: str, *arguments: object, **options: Any) -> subprocess.Popen[bytes]:
    """Run a module outside the terminal's process group, so that Ctrl-C reaches only us."""
    if sys.platform == "win32":
        options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
    command = [sys.executable, "-P", "-m", f"{__package__}.{module}", *map(str, arguments)]
    return subprocess.Popen(command, env=_environment(), start_new_session=True, **options)


def _environment() -> dict[str, str]:
    # Windows finds libraries through PATH.
    names = (*_PASSED_ON, "PATH") if sys.platform == "win32" else _PASSED_ON
    search_path = [*filter(None, sys.path), str(Path(__file__).parents[2])]
    return {
        **{name: os.environ[name] for name in names if name in os.environ},
        **dict.fromkeys(_ONE_THREAD, "1"),
        "PYTHONPATH": os.pathsep.join(str(Path(entry).absolute()) for entry in search_path),
        "PYTHONHASHSEED": "0",  # a set's order must not change a grade between runs
        "PYTHONUTF8": "1",
        "MALLOC_ARENA_MAX": "1",  # or every thread would take 64 MB of the memory limit
        "TMPDIR": str(Path(tempfile.gettempdir()).resolve()),
        "NBGRADER_EXECUTION": "autograde",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
    }
