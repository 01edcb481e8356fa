#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image. Any failure fails the build.
set -euo pipefail
umask 022
source=/autograder/source
prefix=/opt/regcourse
python=$prefix/bin/python
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Gradescope's own harness runs on the system's Python, so nothing is installed into that one.
if ! python3 -c 'import sys; sys.exit(sys.version_info < (3, 8))'; then
  echo "This base image is too old. Choose Ubuntu 22.04, Gradescope's default." >&2
  exit 1
fi
if ! python3 -c 'import ctypes, pip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
  if command -v apt-get >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends --no-upgrade \
      libseccomp2 python3-pip
  else
    dnf install -y libseccomp python3-pip
  fi
fi

# The instructor's version of Python, from conda-forge. py-rattler is the conda project's installer
# as a library, and this is its last release that runs on Python 3.8 and 3.9.
python3 -m pip install --quiet --no-cache-dir --only-binary :all: --target "$scratch/tools" \
  py-rattler==0.25.0
PYTHONPATH=$scratch/tools python3 - "$prefix" "$scratch/cache" <<'END'
import asyncio, os, sys
from rattler import VirtualPackage, install, solve

async def main(prefix, cache):
    wanted = ["python @PYTHON@.*", "pip"]
    packages = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
    await install(packages, prefix, cache_dir=cache, show_progress=False)

asyncio.run(main(*sys.argv[1:]))
os._exit(0)  # the library's threads can crash an interpreter that is shutting down
END

"$python" -I -m pip install --quiet --no-cache-dir --prefer-binary --root-user-action ignore \
  --no-warn-script-location -r "$source/requirements.txt"
libraries=$("$python" -I -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp -r "$source/code/." "$libraries"
"$python" -I -m compileall -q "$libraries/autograder" "$libraries/course"
chmod -R a+rX "$libraries/autograder" "$libraries/course"
chmod go-rwx /autograder

"$python" -I -X utf8 -m autograder.gradescope.container prove /autograder
