"""Which files make up a submission. Nothing here runs them."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from msgspec import Struct

from verifier.errors import InputError
from verifier.worker.cells import NOTEBOOK_SUFFIXES, Unparsed, cells_of, parse
from verifier.worker.layout import OUR_PACKAGES, package_files
from verifier.worker.names import Import, scan

ADAPTER = "adapter.py"
MAX_FILES = 500
MAX_BYTES = 50 * 2**20
MAX_DEPTH = 20

_CODE_SUFFIXES = (".py", ".py.txt", *NOTEBOOK_SUFFIXES)
_LIBRARY_SUFFIXES = (".so", ".dylib", ".dll")
_JUNK_FOLDERS = {"__macosx", "__pycache__", "node_modules", "site-packages", "dist-packages", "venv"}
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}


class Submission(Struct, frozen=True):
    name: str
    files: dict[str, bytes]  # by relative path, with forward slashes
    entries: tuple[str, ...]  # the scripts and notebooks whose definitions are listed
    adapter: bytes | None = None
    origins: dict[str, str] = {}  # where files were read from, for debuggers; never sent to a worker


def read_submission(path: str | os.PathLike[str], adapter: str | os.PathLike[str] | None = None) -> Submission:
    """Read a folder's code, or one file with the modules beside it that it imports."""
    start = Path(os.path.abspath(path))
    try:
        adapter_code = None if adapter is None else _read(Path(adapter))
        if start.is_dir():
            root, contents = start, _read_folder(start)
        else:
            root, contents = _read_with_imports(start)
    except OSError as error:
        raise InputError(f"Cannot read {error.filename or path}: {error.strerror}.") from None
    files = {file.relative_to(root).as_posix(): content for file, content in contents.items()}
    origins = {name: str(root / name) for name in files}
    if adapter is not None:
        origins[ADAPTER] = os.path.abspath(adapter)
    entries = _entries(files, adapter_code) if start.is_dir() else (start.relative_to(root).as_posix(),)
    return Submission(start.name, files, entries, adapter_code, origins)


def from_files(name: str, files: dict[str, bytes], adapter: bytes | None = None) -> Submission:
    """Make a submission of files that are already in memory, such as an archive's."""
    paths = {PurePosixPath(path.replace("\\", "/").lstrip("/")): content for path, content in files.items()}
    environments = {
        parent.parent for path in paths for parent in (path, *path.parents) if parent.name in _ENVIRONMENT_MARKS
    } - {PurePosixPath()}
    kept = {
        str(path): content
        for path, content in sorted(paths.items())
        if _is_code_or_library(path.name)
        and not any(_is_junk(folder) for folder in path.parts[:-1])
        and environments.isdisjoint(path.parents)
    }
    _check_size(name, len(kept), sum(map(len, kept.values())), max((path.count("/") for path in kept), default=0))
    return Submission(name, kept, _entries(kept, adapter), adapter)


def code_of(name: str, content: bytes) -> str:
    """A script's or notebook's code as text, to show or to compare."""
    try:
        return "\n\n".join(cell.text for cell in cells_of(name, content))
    except Unparsed:
        return content.decode(errors="replace")


def _entries(files: dict[str, bytes], adapter: bytes | None) -> tuple[str, ...]:
    return tuple(sorted(name for name in files if name.lower().endswith(_CODE_SUFFIXES) and files[name] != adapter))


def _is_junk(folder: str) -> bool:
    return folder.startswith(".") or folder.lower() in _JUNK_FOLDERS


def _is_code_or_library(name: str) -> bool:
    return not name.startswith(".") and name.lower().endswith(_CODE_SUFFIXES + _LIBRARY_SUFFIXES)


def _check_size(name: object, count: int, size: int, depth: int = 0) -> None:
    if count > MAX_FILES:
        raise InputError(f"{name} holds more than {MAX_FILES} code files. Give only the files to check.")
    if size > MAX_BYTES:
        raise InputError(f"{name} holds more than {MAX_BYTES >> 20} MB of code. Clear the outputs of its notebooks.")
    if depth > MAX_DEPTH:
        raise InputError(f"{name} has code more than {MAX_DEPTH} folders deep. Give only the files to check.")


def _read(file: Path) -> bytes:
    _check_size(file, 1, file.stat().st_size)
    if not file.is_file():
        raise InputError(f"{file} is not a regular file.")
    return file.read_bytes()


def _read_folder(root: Path) -> dict[Path, bytes]:
    contents: dict[Path, bytes] = {}
    size = 0
    for file in _code_files(root):
        contents[file] = _read(file)
        size += len(contents[file])
        _check_size(root, len(contents), size, len(file.relative_to(root).parts) - 1)
    return contents


def _code_files(root: Path) -> Iterator[Path]:
    """Links that lead out of the folder are left out: they could name any file of the person who grades."""
    inside = root.resolve()
    for folder, folders, names in os.walk(root):
        if folder != str(root) and not _ENVIRONMENT_MARKS.isdisjoint(folders + names):
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not _is_junk(name))
        files = (Path(folder, name) for name in sorted(names) if _is_code_or_library(name))
        yield from (file for file in files if file.is_file() and file.resolve().is_relative_to(inside))


def _read_with_imports(start: Path) -> tuple[Path, dict[Path, bytes]]:
    """Return the files, and the folder from which all their imports can be followed."""
    ours = [Path(__file__).resolve().parents[1] / package for package in OUR_PACKAGES]
    contents, roots, queue = {start: _read(start)}, [start.parent], [start]
    for file in queue:
        for base, found in _imported_files(file, contents[file]):
            if found not in contents and not any(found.resolve().is_relative_to(package) for package in ours):
                contents[found] = _read(found)
                _check_size(start, len(contents), sum(map(len, contents.values())))
                roots.append(base)
                queue.append(found)
    return Path(os.path.commonpath(roots)), contents


def _imported_files(file: Path, content: bytes) -> Iterator[tuple[Path, Path]]:
    bases = [file.parent]
    while (bases[-1] / "__init__.py").is_file() and bases[-1].name:
        bases.append(bases[-1].parent)
    for module, names, level in _imports(file.name, content):
        for base in file.parents[level - 1 : level] if level else bases:
            candidates = package_files(base.as_posix(), module, names, relative=level > 0)
            found = [Path(candidate) for candidate in candidates if os.path.isfile(candidate)]
            yield from ((base, path) for path in found)
            if found:
                break


def _imports(name: str, content: bytes) -> Iterator[Import]:
    """What does not parse imports nothing; loading says what is wrong with it."""
    try:
        cells = cells_of(name, content)
    except Unparsed:
        return
    for cell in cells:
        try:
            yield from scan(parse(cell).body).all_imports()
        except Unparsed:
            continue
