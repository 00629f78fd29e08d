"""Which system calls a worker may make, enforced by seccomp. Any other fails with EPERM."""

from __future__ import annotations

import errno
import os
import socket
import termios
from contextlib import suppress

from seccompy import Action, ArgCmp, CmpOp, Filter

_ALLOWED = """
    read write sendto recvfrom futex mmap munmap brk mprotect mremap madvise msync mincore mbind get_mempolicy
    close close_range dup dup2 dup3 pipe pipe2 lseek pread64 pwrite64 readv writev fsync fdatasync ftruncate
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat getdents64
    getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 umask
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2 getsockname getsockopt
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigtimedwait rt_sigsuspend sigaltstack pause restart_syscall
    alarm setitimer getitimer nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage
    getpid getppid gettid getuid geteuid getgid getegid getgroups getrlimit setrlimit getrandom uname sysinfo getcpu
    sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min sched_get_priority_max
    set_robust_list set_tid_address rseq membarrier arch_prctl exit exit_group wait4 kill tgkill
"""
_CLONE_THREAD = 0x10000
_SIGNALLING_FCNTLS = (8, 10, 15, 1024)  # F_SETOWN, F_SETSIG, F_SETOWN_EX, F_SETLEASE
_THREAD_NAME_PRCTLS = (15, 16)
_INT = 0xFFFFFFFF  # the kernel ignores the upper half of an int argument, so a rule that denies has to as well


def _bits(index: int, value: int, mask: int = _INT) -> list[ArgCmp]:
    return [ArgCmp(index, CmpOp.MASKED_EQ, value, mask)]


def worker_filter() -> Filter:
    rules = Filter(default=Action.ERRNO | errno.EPERM)
    for name in _ALLOWED.split():
        with suppress(ValueError):  # aarch64 lacks the older calls
            rules.allow(name)
    for name, flags in (("openat", 2), ("open", 1)):
        with suppress(ValueError):  # before Linux 6.2, Landlock lets a file be truncated by opening it to read
            rules.errno(name, errno.EACCES, args=_bits(flags, os.O_TRUNC, os.O_TRUNC | os.O_ACCMODE))
            rules.allow(name)
    rules.errno("clone3", errno.ENOSYS)  # its flags cannot be read here; the C library falls back on clone
    rules.allow("clone", args=_bits(0, _CLONE_THREAD, _CLONE_THREAD))
    rules.allow("socketpair", args=_bits(1, socket.SOCK_STREAM, 0xF))
    rules.allow("prlimit64", args=_bits(0, 0))
    for option in _THREAD_NAME_PRCTLS:
        rules.allow("prctl", args=_bits(0, option))
    for command in _SIGNALLING_FCNTLS:
        rules.errno("fcntl", errno.EPERM, args=_bits(1, command))
    rules.allow("fcntl")
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        rules.allow("ioctl", args=_bits(1, request))
    rules.errno("ioctl", errno.ENOTTY)
    return rules


def own_signals_filter() -> Filter:
    """Signals may go only to this process, for kernels whose Landlock does not see to that."""
    rules = Filter()
    for name in ("kill", "tgkill"):
        rules.allow(name, args=_bits(0, os.getpid()))
        rules.errno(name, errno.EPERM)
    return rules
