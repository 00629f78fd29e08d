"""Confining a freshly forked worker with whatever this Linux offers."""

from __future__ import annotations

import ctypes
import os
import signal
import sys
from collections.abc import Collection

import landlockpy
import seccompy

from verifier.sandbox.files import FileRules
from verifier.sandbox.launch import Protection
from verifier.sandbox.limits import set_limits
from verifier.sandbox.syscalls import own_signals_filter, worker_filter

_NOBODY = 65534
_PR_SET_PDEATHSIG = 1
_CAPABILITY_VERSION = 0x20080522
_CAP_DAC_READ_SEARCH = 1 << 2
_libc = ctypes.CDLL(None, use_errno=True)
_Header, _Capabilities = ctypes.c_uint32 * 2, ctypes.c_uint32 * 6


class Confinement:
    """Prepared once in the warm parent, and applied in each worker."""

    def __init__(self, folder: str, mechanisms: Collection[str]) -> None:
        self._files = FileRules(folder) if "landlock" in mechanisms and landlockpy.supported() else None
        self._filter = worker_filter() if "seccomp" in mechanisms and seccompy.supported() else None
        self._other_user = not self._files and "user" in mechanisms and _can_become_nobody()
        if self._filter:
            _ = self._filter.program  # compiled once
        if self._other_user:
            os.chmod(folder, 0o711)

    def protection(self) -> Protection:
        if self._files:
            files = "It can read only installed libraries and write only its scratch folder (Landlock)."
        elif self._other_user:
            files = "It runs as the user nobody, so it can read and write what every user can (no Landlock here)."
        else:
            files = "It can read and change your files (no Landlock here)."
        if self._filter:
            system = "It cannot use the network, or start or signal processes (seccomp)."
        else:
            system = "It can use the network and start programs (no seccomp here)."
        limits = "The code runs in a separate process with limits on time and memory."
        return Protection(bool(self._files and self._filter), f"{limits} {files} {system}")

    def apply(self, scratch: str, memory_mb: int, parent: int) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        set_limits(memory_mb)
        if self._other_user:
            os.chown(scratch, _NOBODY, _NOBODY)
            _become_nobody_with_libraries()
        if self._files:
            self._files.apply(scratch)
        # Root may need one capability to reach libraries in another user's home. Landlock still decides what it reads.
        if not (self._files and self._filter and _keep_capabilities(_CAP_DAC_READ_SEARCH)) and not _keep_capabilities(
            0
        ):
            raise OSError(ctypes.get_errno(), "capabilities cannot be dropped")
        _libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0)  # after the change of user, which would clear it
        if os.getppid() != parent:
            raise OSError("the parent is gone")
        if self._filter:
            if not (self._files and self._files.holds_signals):
                own_signals_filter().load()
            self._filter.load()


def _keep_capabilities(kept: int) -> bool:
    return bool(_libc.capset(_Header(_CAPABILITY_VERSION, 0), _Capabilities(kept, kept)) == 0)


def _become_nobody() -> None:
    os.setgroups([])
    os.setgid(_NOBODY)
    os.setuid(_NOBODY)


def _can_become_nobody() -> bool:
    """Root in a container may not be allowed to, so a child tries."""
    if os.geteuid() != 0:
        return False
    pid = os.fork()
    if pid == 0:
        try:
            _become_nobody()
        finally:
            os._exit(os.geteuid() != _NOBODY)
    return os.waitpid(pid, 0)[1] == 0


def _become_nobody_with_libraries() -> None:
    """Libraries under root's home would be lost, so imports reach them through descriptors opened beforehand."""
    opened = {folder: os.open(folder, os.O_RDONLY) for folder in sys.path if os.path.isdir(folder)}
    _become_nobody()
    detours = {folder: f"/proc/self/fd/{opened[folder]}" for folder in opened if not os.access(folder, os.R_OK)}

    def reroute(path: str) -> str:
        folder = max((one for one in detours if f"{path}/".startswith(f"{one}/")), key=len, default=None)
        return detours[folder] + path[len(folder) :] if folder else path

    packages = [getattr(module, "__dict__", {}).get("__path__") for module in sys.modules.values()] if detours else []
    for paths in [sys.path, *packages]:
        if isinstance(paths, list):
            paths[:] = map(reroute, paths)
