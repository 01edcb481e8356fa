"""The system calls that a confined student may make. Every other fails with EPERM."""

import ctypes
import errno
import fcntl
import os
import signal
import socket
import sys
import termios
from collections.abc import Callable
from contextlib import suppress
from typing import Any

assert sys.platform == "linux"

_ALWAYS = """
    read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir umask fsync fdatasync ftruncate sendfile copy_file_range
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect madvise msync mbind get_mempolicy membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    alarm setitimer getitimer pause nanosleep clock_nanosleep restart_syscall
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit sysinfo uname getrandom
    getpid getppid gettid getuid geteuid getgid getegid getgroups getpgrp wait4 exit exit_group
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    getsockname recvfrom
"""
_PR_SET_PDEATHSIG = 1
_CLONE_THREAD = 0x10000
_ACCESS_MODE = 3
_SOCKET_KIND = 0xF


def prepare() -> Callable[[], None]:
    """Build the filter once, and return what each student's process calls to come under it."""
    rules = _filter()

    def enter() -> None:
        _own_signals_only().load()
        rules.load()

    return enter


def end_with(parent: int) -> None:
    """Have the kernel kill this process when its parent ends. A change of user undoes this."""
    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    if os.getppid() != parent:
        os._exit(1)


def _filter() -> Any:
    """Return the filter. It lets signals through, which `_own_signals_only` narrows."""
    from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter

    rules = SyscallFilter(ERRNO(errno.EPERM))
    for name in (*_ALWAYS.split(), "kill", "tgkill"):
        with suppress(OSError):  # an older libseccomp lacks the newest names, which stay refused
            rules.add_rule(ALLOW, name)
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            rules.add_rule(ALLOW, name, Arg(flags, MASKED_EQ, _ACCESS_MODE, mode))
    # A filter cannot read clone3's flags. On ENOSYS the C library uses clone, where it can.
    rules.add_rule(ERRNO(errno.ENOSYS), "clone3")
    rules.add_rule(ALLOW, "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD))
    rules.add_rule(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))  # reading its own limits
    # Not F_SETOWN or a lease, which signal other processes.
    for command in ("DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL"):
        rules.add_rule(ALLOW, "fcntl", Arg(1, EQ, getattr(fcntl, f"F_{command}")))
    for command in ("TCGETS", "TIOCGWINSZ", "FIONBIO", "FIONREAD", "FIOCLEX", "FIONCLEX"):
        rules.add_rule(ALLOW, "ioctl", Arg(1, EQ, getattr(termios, command)))
    # asyncio wakes itself through a pair of sockets that are connected to each other.
    stream = Arg(1, MASKED_EQ, _SOCKET_KIND, socket.SOCK_STREAM)
    rules.add_rule(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), stream)
    rules.add_rule(ALLOW, "sendto", Arg(4, EQ, 0))
    return rules


def _own_signals_only() -> Any:
    """Return a filter under which this process can signal no other."""
    from pyseccomp import ALLOW, ERRNO, NE, Arg, SyscallFilter

    rules = SyscallFilter(ALLOW)
    for name in ("kill", "tgkill"):
        rules.add_rule(ERRNO(errno.EPERM), name, Arg(0, NE, os.getpid()))
    return rules
