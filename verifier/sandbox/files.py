"""Which files a worker may open, enforced by Landlock."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from landlockpy import AccessFS, AccessNet, Ruleset, Scope

from verifier.sandbox.python import ROOT
from verifier.worker.layout import OUR_PACKAGES

_SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/nix/store", "/etc/ld.so.cache"),
    *("/usr/share/fonts", "/usr/local/share/fonts", "/usr/share/zoneinfo", "/etc/localtime"),
    *("/dev/urandom", "/dev/random", "/dev/zero", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
)
_READ = AccessFS.READ_FILE | AccessFS.READ_DIR
_NULL = AccessFS.READ_FILE | AccessFS.WRITE_FILE | AccessFS.TRUNCATE
_SCRATCH = _READ | _NULL | AccessFS.MAKE_DIR | AccessFS.MAKE_REG | AccessFS.REMOVE_DIR | AccessFS.REMOVE_FILE


class FileRules:
    """Two layers, of which both must allow a file.

    Landlock can only allow, so leaving our packages out of site-packages takes a rule for each of their neighbours.
    That layer is built once. The other, with a worker's own scratch folder, is short and built for each.
    """

    def __init__(self, folder: str) -> None:
        prefixes = [os.path.join(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)]
        linked = [path for path in os.environ.get("LD_LIBRARY_PATH", "").split(":") if _is_library_folder(path)]
        roots = {Path(path).resolve() for path in (*_SYSTEM, *prefixes, *linked, *sys.path) if os.path.exists(path)}
        outermost = [root for root in roots if roots.isdisjoint(root.parents)]
        self._roots = [(str(root), _READ if root.is_dir() else AccessFS.READ_FILE) for root in outermost]
        self._shared = Ruleset(handled_fs=AccessFS.READ_FILE | AccessFS.REFER, handled_net=AccessNet.NONE)
        self._shared.allow_path(folder, AccessFS.READ_FILE | AccessFS.REFER)
        hidden = _our_folders()
        for path in ["/proc", os.devnull, *(str(path) for root in roots for path in _without(root, hidden))]:
            with suppress(FileNotFoundError, PermissionError):
                self._shared.allow_path(path, AccessFS.READ_FILE)

    @property
    def holds_signals(self) -> bool:
        return self._shared.abi_version >= 6

    def apply(self, scratch: str) -> None:
        with self._shared:
            self._shared.restrict()
        with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as own:
            for path, access in self._roots:
                own.allow_path(path, access)
            with suppress(FileNotFoundError):
                own.allow_path("/proc/self", _READ)
            own.allow_path(os.devnull, _NULL)
            own.allow_path(scratch, _SCRATCH | AccessFS.REFER)
            own.restrict()


def _is_library_folder(path: str) -> bool:
    return os.path.isabs(path) and os.path.basename(path.rstrip("/")).startswith("lib")


def _our_folders() -> set[Path]:
    """Every copy of our packages on the import path, and our checkout if we run from one."""
    homes = [Path(path) for path in (ROOT, *sys.path) if os.path.isdir(os.path.join(path, "verifier"))]
    folders = {(home / package).resolve() for home in homes for package in OUR_PACKAGES}
    return folders if ROOT in sys.path else folders | {Path(ROOT).resolve()}


def _without(root: Path, hidden: set[Path]) -> Iterator[Path]:
    """The fewest paths that cover `root` but none of `hidden`."""
    if root in hidden:
        return
    if not any(root in path.parents for path in hidden):
        yield root
        return
    for child in root.iterdir():
        if not child.is_symlink():
            yield from _without(child, hidden)
