"""Run a command as if on a machine that lacks something: `python lacking.py mounts,landlock CMD`.

A seccomp filter gives the answers that such a machine's kernel would.
"""

import ctypes
import errno
import os
import sys

ANSWERS = {
    "landlock": {"landlock_create_ruleset": errno.ENOSYS},
    # As is reported of shared folders: the rules are taken, and allow nothing.
    "rules": {"landlock_add_rule": 0},
    "enforcement": {"landlock_restrict_self": 0},
    "mounts": {"unshare": errno.EPERM, "mount": errno.EPERM},
    "chroot": {"chroot": errno.EPERM},
    "seccomp": {"seccomp": 0},
}
# What Docker leaves to root: chown, files of any owner, kill, a change of user, and chroot.
DOCKER_CAPABILITIES = {0, 1, 3, 4, 5, 6, 7, 8, 10, 13, 18, 27, 29, 31}
PR_SET_SECCOMP, PR_CAPBSET_DROP = 22, 24


def command(lacks):
    return [sys.executable, "-P", __file__, lacks]


if __name__ == "__main__":
    from pyseccomp import ALLOW, EQ, ERRNO, Arg, SyscallFilter

    rules, lacks = SyscallFilter(ALLOW), sys.argv[1].split(",")
    for lack in lacks:
        for call, answer in ANSWERS[lack].items():
            rules.add_rule(ERRNO(answer), call)
    if "seccomp" in lacks:  # which has an older way in as well
        rules.add_rule(ERRNO(0), "prctl", Arg(0, EQ, PR_SET_SECCOMP))
    if "mounts" in lacks:
        for capability in set(range(41)) - DOCKER_CAPABILITIES:
            ctypes.CDLL(None).prctl(PR_CAPBSET_DROP, ctypes.c_ulong(capability))
    rules.load()
    os.execvp(sys.argv[2], sys.argv[2:])
