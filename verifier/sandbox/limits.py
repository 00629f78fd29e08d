"""The limits that the system itself puts on a worker."""

from __future__ import annotations

import mmap
import sys
from contextlib import suppress

if sys.platform != "win32":
    import resource

MAX_FILE_BYTES = 64 * 2**20
_MAX_OPEN_FILES = 256
_MAX_CPU_SECONDS = 7200  # only for a worker that nobody watches any more


def set_limits(memory_mb: int) -> None:
    if sys.platform == "win32":
        return
    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_CPU: _MAX_CPU_SECONDS,
        resource.RLIMIT_FSIZE: MAX_FILE_BYTES,
        resource.RLIMIT_NOFILE: _MAX_OPEN_FILES,
    }
    # The limit comes on top of what is there, so that it does not depend on what was preloaded for other workers.
    with suppress(FileNotFoundError), open("/proc/self/statm", "rb") as status:
        limits[resource.RLIMIT_DATA] = int(status.read().split()[5]) * mmap.PAGESIZE + memory_mb * 2**20
    for kind, limit in limits.items():
        hard = resource.getrlimit(kind)[1]
        lowest = limit if hard == resource.RLIM_INFINITY else min(limit, hard)
        resource.setrlimit(kind, (lowest, lowest))
