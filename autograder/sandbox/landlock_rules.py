"""Keep a process from files with Landlock, which needs no privileges."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

from autograder.sandbox.readable import View
from autograder.sandbox.scratch import Scratch

assert sys.platform == "linux"


def build(view: View, scratch: Scratch) -> Callable[[], None]:
    """Make the rules once, and return what each student's process calls to enter them."""
    try:
        import py_landlock as landlock
        from py_landlock.abi import get_supported_fs
        from py_landlock.prctl import set_no_new_privs
    except ImportError as error:
        raise OSError(error) from error

    access = landlock.AccessFs
    read = access.READ_FILE | access.READ_DIR
    write = access.WRITE_FILE | access.TRUNCATE
    arrange = access.MAKE_REG | access.MAKE_DIR | access.REMOVE_FILE | access.REMOVE_DIR
    rules = {
        scratch.work: read | write | arrange | access.REFER,
        Path(os.devnull): read | write,
        **dict.fromkeys(view.whole, read),
        **dict.fromkeys(view.listed, access.READ_DIR),
    }
    try:
        known = get_supported_fs(landlock.get_abi_version())
    except landlock.LandlockError as error:
        raise OSError("it needs Linux 5.13 or later, and is off or missing here") from error
    try:
        ruleset = landlock.create_ruleset(landlock.RulesetAttr(handled_access_fs=known))
        for path, rights in rules.items():
            rights &= known if path.is_dir() else known & (access.READ_FILE | write)
            descriptor = os.open(path, os.O_PATH)
            landlock.add_rule(ruleset, landlock.PathBeneathAttr(rights, descriptor))
            os.close(descriptor)
    except landlock.LandlockError as error:
        raise OSError(error) from error

    def enter() -> None:
        set_no_new_privs()
        landlock.restrict_self(ruleset, None)
        os.close(ruleset)  # or a student could add rules for those who come later

    return enter
