"""Starting a fresh Python that can import what the judge can, and knows nothing else of it."""

from __future__ import annotations

import os
import shutil
import socket
import subprocess
import sys
import sysconfig

ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))  # holds our packages

# -I would also ignore PYTHONHASHSEED. An environment of our own, -s and a path of our own do the rest of its job.
_START = "import sys; sys.path[:] = sys.argv[4:]; from verifier.sandbox.{} import main; main(*sys.argv[1:4])"
_INHERITED = ("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT")
_THREADS = ("OMP", "OPENBLAS", "MKL", "NUMEXPR", "NUMBA", "RAYON")
_ENVIRONMENT = {
    **{f"{library}_NUM_THREADS": "1" for library in _THREADS},
    "VECLIB_MAXIMUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "MPLBACKEND": "Agg",
    "PATH": os.defpath,
    "PYTHONBREAKPOINT": "0",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}


def libraries() -> list[str]:
    """The import path without the user's own folders: the standard library, and where packages are installed."""
    standard = sysconfig.get_path("stdlib")
    return [
        folder
        for folder in dict.fromkeys(os.path.abspath(entry) for entry in sys.path if entry)
        if folder == standard
        or os.path.basename(folder) in ("lib-dynload", "DLLs", "site-packages", "dist-packages")
        or (os.path.isdir(folder) and any(name.endswith(".dist-info") for name in _listing(folder)))
    ]


def _listing(folder: str) -> list[str]:
    return os.listdir(folder) if os.access(folder, os.R_OK) else []


def start(module: str, channel: socket.socket, folder: str, option: str) -> subprocess.Popen[bytes]:
    """Run `main(channel, folder, option)` of one of this package's modules. Its stdin closes when we end."""
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | _ENVIRONMENT
    environment |= {"HOME": folder, "USERPROFILE": folder, "MPLCONFIGDIR": folder}
    arguments = ["-s", "-c", _START.format(module), str(channel.fileno()), folder, option, *libraries(), ROOT]
    if sys.platform == "win32":
        channel.set_inheritable(True)
        executable = sys._base_executable  # a virtual environment's python.exe only launches this one
        options = {"startupinfo": subprocess.STARTUPINFO(lpAttributeList={"handle_list": [channel.fileno()]})}
    else:
        executable = sys.executable
        options: dict = {"pass_fds": [channel.fileno()], "start_new_session": True}
    return subprocess.Popen(
        [executable, *arguments],
        env=environment,
        cwd=os.path.abspath(os.sep),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        **options,
    )


def detach() -> int:
    """In the fresh Python, once it has imported all of ours: empty stdin, and return the pipe that was there."""
    sys.path.pop()
    lifeline, empty = os.dup(0), os.open(os.devnull, os.O_RDONLY)
    os.dup2(empty, 0)
    os.close(empty)
    return lifeline


def remove(folder: str) -> None:
    """Remove a scratch folder, even one with locked or very deep folders in it."""
    try:
        shutil.rmtree(folder)
    except (OSError, RecursionError):
        if os.name == "posix" and os.path.exists(folder):
            subprocess.run(["chmod", "-R", "u+rwx", folder], capture_output=True, check=False)
            subprocess.run(["rm", "-rf", folder], capture_output=True, check=False)
