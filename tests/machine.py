"""What the tests do on a machine that lacks something, such as a Mac.

The notebooks that tests grade are our own, so without confinement they run unconfined, and no test
has to ask for that. A test of the very thing that is lacking has a marker, and is skipped.
"""

import sys

import pytest

from autograder.grade import Grader, grade
from autograder.sandbox.confinement import confinement_problem
from autograder.store.folder import CONFIG_FILE

NO_CONFINEMENT = confinement_problem()
_LACKING = {
    "confinement": NO_CONFINEMENT,
    "linux": sys.platform != "linux" and "needs Linux",
    "posix": sys.platform == "win32" and "needs what Windows lacks",
}


def pytest_runtest_setup(item):
    for marker, reason in _LACKING.items():
        if reason and item.get_closest_marker(marker):
            pytest.skip(reason)


@pytest.fixture(scope="session", autouse=True)
def _unconfined_where_it_must_be(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        if NO_CONFINEMENT:
            # Every course reads Jupyter's folders before its own settings, in any process.
            folder = tmp_path_factory.mktemp("jupyter")
            (folder / CONFIG_FILE).write_bytes(b"get_config().Regcourse.unconfined = True\n")
            patch.setenv("JUPYTER_CONFIG_PATH", str(folder))
            # These two need no course, and so read no settings.
            for function in (grade, Grader.__init__):
                patch.setitem(function.__kwdefaults__, "confined", False)
        yield
