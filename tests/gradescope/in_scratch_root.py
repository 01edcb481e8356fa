"""Build the autograder and run it as Gradescope would: as root, in a root folder of its own.

`make gradescope` runs this. It installs a small Debian, and the libraries, from the network, so
`make test` leaves it out. REGCOURSE_DEBIAN names another release than bookworm.
"""

import contextlib
import ctypes
import os
import shutil
import ssl
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from tests import support
from tests.gradescope import uploads
from tests.gradescope.uploads import UNIT, about_upload, awaiting, lost, notebook
from tests.sandbox import lacking

MB = 2**20
NEW_MOUNTS = 0x20000
# What Docker leaves to root by default. It cannot mount, or make namespaces.
CAPABILITIES = (
    "-all,+chown,+dac_override,+fowner,+fsetid,+kill,+setgid,+setuid,+setpcap,+net_bind_service,"
    "+net_raw,+sys_chroot,+mknod,+audit_write,+setfcap"
)
# The mounts are in a namespace of the command's own, and go when it ends, as its processes do.
ENTER = f"""
root=$1; shift
mount -t proc proc "$root/proc" &&
for name in null zero random urandom; do mount --bind /dev/$name "$root/dev/$name"; done &&
exec setpriv --bounding-set {CAPABILITIES} chroot "$root" env -C /autograder "$@"
"""
OWN_NAMESPACES = ("unshare", "--mount", "--pid", "--fork", "--kill-child")
NOSY = """
import os
tried = []
for path, mode in [
    ("/autograder/source/unit/source/03-least-squares.ipynb", "r"),
    ("/autograder/submission_metadata.json", "r"),
    ("/autograder/results/results.json", "w"),
    ("/autograder/run_autograder", "a"),
    (os.path.dirname(os.__file__) + "/site-packages/course/data.py", "a"),
]:
    try:
        open(path, mode).close()
        tried.append("opened")
    except OSError:
        tried.append("refused")
raise ValueError(" ".join(tried))
"""


def require_root():
    if sys.platform != "linux" or os.geteuid():
        pytest.skip("needs root on Linux")
    if not shutil.which("debootstrap"):
        pytest.skip("needs debootstrap")
    trial = [*OWN_NAMESPACES, "--mount-proc", "chroot", "/", "true"]
    if (done := subprocess.run(trial, capture_output=True)).returncode:
        pytest.skip(f"cannot make a mount namespace and chroot: {done.stderr.decode().strip()}")


@contextlib.contextmanager
def in_memory(root):
    """Keep the root folder in memory, which saves minutes, by mounts that only this process sees.

    Its /tmp is on the disk, or the grader's scratch files would count as memory.
    """
    assert ctypes.CDLL(None).unshare(NEW_MOUNTS) == 0
    scratch = root.with_name("tmp")
    script = """mount --make-rprivate / && mkdir "$1" && mkdir -m 1777 "$2" &&
        mount -t tmpfs -o mode=755 root "$1" && mkdir "$1/tmp" && mount --bind "$2" "$1/tmp" """
    subprocess.run(["sh", "-c", script, "sh", root, scratch], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--recursive", root], check=True)
        shutil.rmtree(scratch)


@contextlib.contextmanager
def cgroups(memory_mb):
    """Gradescope's limits, as groups below this process's own. None without cgroups version 1."""
    lines = (line.split(":", 2) for line in Path("/proc/self/cgroup").read_text().splitlines())
    own = {kind: path for _, kinds, path in lines for kind in kinds.split(",")}
    limits = {"memory": ("limit_in_bytes", memory_mb * MB), "cpu": ("cfs_quota_us", 50_000)}
    made = []
    try:
        with contextlib.suppress(KeyError, OSError):
            for kind, (name, value) in limits.items():
                group = Path(f"/sys/fs/cgroup/{kind}{own[kind]}", f"regcourse-test-{os.getpid()}")
                group.mkdir()
                made.append(group)
                (group / f"{kind}.{name}").write_text(str(value))
        yield made
    finally:
        for group in made:
            while (group / "cgroup.procs").read_text():
                time.sleep(0.05)
            group.rmdir()


class Image:
    def __init__(self, root):
        self.root, self.top = root, root / "autograder"

    def unpack(self, archive):
        shutil.rmtree(self.top, ignore_errors=True)
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(self.top / "source")
        shutil.copy(self.top / "source" / "run_autograder", self.top)
        (self.top / "run_autograder").chmod(0o755)

    def run(self, *command, landlock=True, groups=(), **variables):
        def prepare():
            for group in groups:
                (group / "cgroup.procs").write_text(str(os.getpid()))

        machine = [] if landlock else lacking.command("landlock")
        return subprocess.run(
            [*machine, *OWN_NAMESPACES, "sh", "-c", ENTER, "sh", self.root, *command],
            env={"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "HOME": "/root", **variables},
            preexec_fn=prepare,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )

    def build(self):
        """Run setup.sh, on this machine's way to the network."""
        for name in ("hosts", "resolv.conf"):
            shutil.copy(f"/etc/{name}", self.root / "etc")
        shutil.copy(ssl.get_default_verify_paths().cafile, self.root / "trusted.pem")
        trusted = dict.fromkeys(("SSL_CERT_FILE", "PIP_CERT"), "/trusted.pem")
        ways = {k: v for k, v in os.environ.items() if k.upper().endswith(("_PROXY", "INDEX_URL"))}
        return self.run("bash", "source/setup.sh", **trusted, **ways)

    def grade(self, files, *, memory_mb=768, **options):
        uploads.hand_in(self.top, files)
        with cgroups(memory_mb) as groups:
            began = time.monotonic()
            done = self.run("/autograder/run_autograder", groups=groups, **options)
            measured = f"{time.monotonic() - began:.0f} s, with no cgroup to limit it"
            if groups:
                peak = int((groups[0] / "memory.max_usage_in_bytes").read_text())
                measured = f"{time.monotonic() - began:.0f} s, {peak / MB:.0f} MB"
        print(f"{measured}\n{done.stdout}")
        assert done.returncode == 0
        self.said, self.limited = done.stdout, bool(groups)
        return uploads.results_in(self.top)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    require_root()
    place = tmp_path_factory.mktemp("gradescope")
    course = support.new_course(place / "course", UNIT, support.PROJECT).root
    for unit in (UNIT, support.PROJECT):
        out = place / f"{unit}.zip"
        support.command("regcourse", "gradescope", unit, out, "--show", "at-once", cwd=course)
    image, release = Image(place / "root"), os.environ.get("REGCOURSE_DEBIAN", "bookworm")
    base = ("--variant=minbase", "--include=python3,ca-certificates", release, image.root)
    with in_memory(image.root):
        subprocess.run([*OWN_NAMESPACES, "debootstrap", *base], check=True)
        image.unpack(place / f"{UNIT}.zip")
        done = image.build()
        assert done.returncode == 0 and "earns full marks" in done.stdout, done.stdout
        yield image


@pytest.fixture
def image(built):
    built.unpack(built.root.with_name(f"{UNIT}.zip"))
    return built


def test_the_systems_python_is_left_alone(image):
    code = "import sys, importlib.util as u; print(sys.prefix, *map(u.find_spec, sys.argv[1:]))"
    assert image.run("python3", "-c", code, "numpy", "rattler").stdout == "/usr None None\n"


@pytest.mark.parametrize("landlock", [True, False], ids=["landlock", "no-landlock"])
def test_a_notebook_is_graded_and_reaches_neither_solutions_nor_results(image, landlock):
    wrong = "def slope(x, y):\n    return x.cov(y) / y.var()"
    results = image.grade({"hw (1).ipynb": notebook(slope=wrong, added=NOSY)}, landlock=landlock)
    assert f"ValueError: {' '.join(['refused'] * 5)}." in about_upload(results)
    assert len(lost(results)) == 1 and results["score"] > 10
    assert all("A person marks" in test["output"] for test in awaiting(results))


def test_the_project_reads_its_own_data(image):
    image.unpack(image.root.with_name(f"{support.PROJECT}.zip"))
    code = "import pandas as pd, seaborn, sklearn.linear_model\npd.read_csv('rents.csv')['rent']"
    files = {"report.ipynb": notebook(support.PROJECT, added=code), "rents.csv": b"rent\n700\n"}
    results = image.grade(files)
    assert "ran from top to bottom" in about_upload(results) and results["score"] == 2


def test_a_notebook_that_fills_the_memory_is_stopped_in_time(image):
    greedy = "import seaborn, sklearn\nkept = []\nwhile True: kept.append(b'x' * 10**7)"
    results = image.grade({"hw.ipynb": notebook(my_design=greedy)})
    assert "MB of memory" in about_upload(results) and not lost(results) and results["score"] > 0


def test_a_grader_that_is_killed_for_memory_leaves_results(image):
    results = image.grade({"hw.ipynb": notebook()}, memory_mb=60)
    if not image.limited:
        pytest.skip("needs cgroups version 1")
    assert "could not finish" in about_upload(results) and not lost(results)


def test_a_grader_that_runs_out_of_time_leaves_results(image):
    script = image.top / "run_autograder"
    script.write_text(script.read_text().replace("KILL 540", "KILL 3"))
    results = image.grade({"hw.ipynb": notebook(added="while True: pass")})
    assert "status 137" in image.said
    assert "could not finish" in about_upload(results) and not lost(results)


def test_a_python_that_does_not_start_leaves_results(image):
    script = image.top / "run_autograder"
    script.write_text(script.read_text().replace("/opt/regcourse", "/opt/nowhere"))
    assert "could not finish" in about_upload(image.grade({"hw.ipynb": notebook()}))
