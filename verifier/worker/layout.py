"""Which of a submission's own files an import refers to. Paths have forward slashes, and the root is ""."""

from __future__ import annotations

import posixpath
import sys
from collections.abc import Collection, Iterator
from importlib.machinery import PathFinder

OUR_PACKAGES = ("reference", "checks", "verifier")


def package_files(base: str, module: str, names: Collection[str], relative: bool) -> Iterator[str]:
    """The files under `base` that `from module import names` may run."""
    if relative:
        yield posixpath.join(base, "__init__.py")
    parts = module.split(".") if module else []
    stems = [posixpath.join(base, *parts[: end + 1]) for end in range(len(parts))]
    for stem in stems + [posixpath.join(base, *parts, name) for name in names]:
        yield stem + "/__init__.py"
        yield stem + ".py"


def folders_above(file: str) -> Iterator[str]:
    while file:
        file = posixpath.dirname(file)
        yield file


class Layout:
    def __init__(self, name: str, files: Collection[str]) -> None:
        self.name = name
        self.scripts = {file for file in files if file.endswith(".py")}
        self.folders = {folder for file in self.scripts for folder in folders_above(file)}

    def locate(self, importer: str, module: str, level: int) -> tuple[str, str] | None:
        """The folder that an import starts from and the dotted name below it; None if it is not the user's."""
        above = list(folders_above(importer))
        if level:
            return (above[level - 1], module) if level <= len(above) else None
        top, _, rest = module.partition(".")
        if top in sys.builtin_module_names:
            return None
        for base in above:
            if self.file_at(posixpath.join(base, top)) in self.scripts - {importer}:
                return base, module
        # Whatever the code did to `sys.path` at home, these come after installed packages.
        bases = [base for base in (*above, *sorted(self.folders)) if self.holds(posixpath.join(base, top))]
        if (not bases and top != self.name) or _is_installed(top):
            return None
        return (bases[0], module) if bases else ("", rest)

    def holds(self, stem: str) -> bool:
        return stem + ".py" in self.scripts or stem in self.folders

    def file_at(self, stem: str) -> str:
        """The file of a module or package. A package's `__init__.py` need not exist."""
        package = posixpath.join(stem, "__init__.py")
        return stem + ".py" if stem + ".py" in self.scripts and package not in self.scripts else package

    def files_of(self, importer: str, module: str, names: Collection[str], level: int) -> set[str]:
        found = self.locate(importer, module, level)
        if found is None:
            return set()
        return self.scripts.intersection(package_files(*found, names, relative=found[1] != module or level > 0))


def _is_installed(name: str) -> bool:
    if name in OUR_PACKAGES:
        return False
    spec = PathFinder.find_spec(name)
    return name in sys.stdlib_module_names or (spec is not None and spec.origin is not None)
