"""What a confined student cannot do, tried on files, a server and a process that the tests own."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import autograder
from autograder.sandbox.confinement import confinement_problem
from autograder.sandbox.scratch import Scratch
from tests.sandbox.notebooks import DOUBLE, REFUSALS, question, scores, text

pytestmark = pytest.mark.skipif(bool(confinement_problem()), reason="no confinement here")


@pytest.fixture
def refused(run):
    """Say whether a statement is refused, having checked that the rest of its cell still runs."""

    def attempt(statement):
        report = run(*question(source=f"import os, socket, subprocess\n{statement}\n{DOUBLE}"))
        assert scores(report) == [2], text(report)
        return any(refusal in text(report) for refusal in REFUSALS)

    return attempt


@pytest.fixture
def bystander():
    with subprocess.Popen(["sleep", "60"]) as process:
        yield process
        process.kill()


def test_the_data_and_the_libraries_can_be_read(refused):
    assert not refused("open('../course-data/simulated-wind.csv').read(); import wave, course.data")


def test_nothing_of_the_instructors_can_be_read(refused, course_root, tmp_path):
    other = Scratch.make()
    files = [course_root / "gradebook.db", tmp_path / "notes.txt", other.root / "answer.txt"]
    for file in files:
        file.write_text("secret")
    package = Path(autograder.__file__).parent
    try:
        for file in (*files, package / "hidden.py", *package.parent.glob("solutions/01*/*.ipynb")):
            assert refused(f"open({str(file)!r}).read()"), file
        assert refused(f"os.listdir({str(course_root)!r})")
        assert refused("open('../tests/decisions.toml').read()")
    finally:
        other.remove()


@pytest.mark.parametrize(
    "change",
    [
        "open(path, 'a')",
        "open(path + '.new', 'w')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(path, 0)",
        "os.remove(path)",
        "os.rename(path, 'mine')",
        "os.link(path, 'mine')",
        "os.chmod(path, 0o777)",
        "os.utime(path, (0, 0))",
    ],
)
def test_nothing_outside_the_scratch_folder_can_be_changed(refused, course_root, change):
    file = course_root / "gradebook.db"
    file.write_text("grades")
    before = file.stat()
    for path in (str(file), "../course-data/simulated-wind.csv"):
        assert refused(f"path = {path!r}\n{change}")
    assert (file.stat(), file.read_text()) == (before, "grades")


def test_the_network_cannot_be_reached(refused, tmp_path_factory):
    path = str(tmp_path_factory.mktemp("s") / "s")
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as local:
        local.bind(path)
        local.listen()
        address = tcp.getsockname()
        assert refused(f"socket.create_connection({address})")
        assert refused(f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {address})")
        assert refused(f"socket.socket(socket.AF_UNIX).connect({path!r})")
        assert refused(f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {path!r})")
        for server in (tcp, local):
            server.setblocking(False)
            with pytest.raises(BlockingIOError):
                server.accept()


@pytest.mark.parametrize(
    "start", ["os.fork()", "subprocess.run(['true'])", "os.execv('/bin/true', ['true'])"]
)
def test_no_process_can_be_started(refused, start):
    assert refused(start)


@pytest.mark.parametrize(
    "reach",
    [
        "os.kill(pid, 15)",
        "os.pidfd_open(pid)",
        "open(f'/proc/{pid}/environ').read()",
        "open(f'/proc/{pid}/cmdline').read()",
        "os.setpriority(os.PRIO_PROCESS, pid, 19)",
        "import resource; resource.prlimit(pid, resource.RLIMIT_NOFILE, (1, 1))",
        "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
    ],
)
def test_another_process_cannot_be_reached(refused, bystander, reach):
    assert refused(f"pid = {bystander.pid}\n{reach}")
    assert bystander.poll() is None


def test_limits_cannot_be_raised(run):
    report = run("import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))")
    assert "not allowed" in text(report)


def test_nothing_is_inherited_but_the_two_pipes(run):
    report = run(
        *question(),
        "import os, sys; print(dict(os.environ))",
        "[n for n in sys.modules if n.startswith(('autograder.questions', 'autograder.grade'))]",
        """
        def is_open(number):
            try:
                return bool(os.fstat(number))
            except OSError:
                return False
        import stat
        kinds = [stat.filemode(os.fstat(n).st_mode)[0] for n in range(256) if is_open(n)]
        "".join(kind for kind in kinds if kind != "-")  # the plain files are fonts
        """,
    )
    assert "INSTRUCTOR_TOKEN" not in text(report, 2) and "PYTHONPATH" not in text(report, 2)
    assert (text(report, 3), text(report, 4)) == ("[]", "'cccpp'")


@pytest.mark.skipif(sys.platform != "linux" or os.getuid() != 0, reason="is an ordinary user")
def test_all_of_this_holds_for_an_ordinary_user():
    """Run this file again as `nobody`, with a Python that `nobody` can start."""
    home = Scratch.make()
    os.chown(home.root, 65534, 65534)
    search_path = [entry for entry in sys.path if entry.endswith("-packages")]
    checkout = str(Path(__file__).parents[2])
    options = {
        "env": {"HOME": str(home.root), "TMPDIR": str(home.root), "PATH": os.defpath}
        | {"PYTHONPATH": os.pathsep.join([checkout, *search_path])},
        "user": 65534,
        "group": 65534,
        "extra_groups": [],
        "cwd": home.root,
        "capture_output": True,
        "text": True,
    }

    def works(python):
        try:
            return subprocess.run([python, "-c", "import numpy, course"], **options).returncode == 0
        except OSError:
            return False

    try:
        pythons = filter(works, [sys.executable, f"/usr/bin/python3.{sys.version_info.minor}"])
        python = next(pythons, None) or pytest.skip("no Python that an ordinary user can run")
        files = [__file__, str(Path(__file__).with_name("test_limits.py"))]
        chosen = ["-k", "test_confinement or fatal_cell", "-p", "no:cacheprovider"]
        done = subprocess.run([python, "-m", "pytest", "-q", *files, *chosen], **options)
    finally:
        home.remove()
    assert done.returncode == 0, done.stdout + done.stderr
    assert " 1 skipped" in done.stdout.splitlines()[-1]
