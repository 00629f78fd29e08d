"""The files in a folder or a zip, as one flat list. Nothing is ever unpacked to disk."""

from __future__ import annotations

import os
import re
import stat
import unicodedata
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from msgspec import Struct

from verifier.errors import InputError

UTF8_FLAG = 0x800
MAX_FOLDERS = 50  # in one path
ESCAPES, TOO_DEEP = "points outside its folder", f"lies more than {MAX_FOLDERS} folders deep"
FATAL = (ESCAPES, TOO_DEEP)  # even in a file that would be ignored
# Left out of the list, so that it is neither taken for a student nor walked through.
CLUTTER = re.compile(r"(?:^|/)(?:\.[^./ ]|(?:__MACOSX|__pycache__|site-packages|Thumbs\.db|desktop\.ini)(?:/|$))")
# zipfile puts no bound on what one read of a bzip2 or LZMA member unpacks.
BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


class Member(Struct, frozen=True):
    path: str  # with forward slashes; a folder's ends with one
    size: int = 0
    origin: str | tuple[zipfile.ZipFile, zipfile.ZipInfo] = ""  # a path on disk, or a place in a zip
    fault: str | None = None  # why it must not be opened

    def open(self) -> IO[bytes]:
        if self.fault:
            raise InputError(f"{self.path[:200]} {self.fault}")
        if isinstance(self.origin, str):
            return open(self.origin, "rb")
        archive, info = self.origin
        return archive.open(info)


@contextmanager
def open_download(path: Path, leave_out: Collection[Path] = ()) -> Iterator[list[Member]]:
    """What a folder or a zip holds. `leave_out` names the instructor's own files, should they lie in the folder."""
    if path.is_dir():
        yield list(_folder_members(str(path.resolve()), {str(own.resolve()) for own in leave_out}))
        return
    try:
        archive = zipfile.ZipFile(path)
    except (OSError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} is neither a folder nor a whole zip file ({error})") from None
    with archive:
        yield zip_members(archive)


def zip_members(archive: zipfile.ZipFile) -> list[Member]:
    members = []
    for info in archive.infolist():
        path = _zip_name(info)
        fault = _zip_fault(path, info)
        if fault in FATAL or (path and not CLUTTER.search(path)):
            members.append(Member(path, info.file_size, (archive, info), fault))
    return members


def _zip_name(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & UTF8_FLAG:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so
            name = name.encode("cp437").decode()
    return _as_text(name).removeprefix("./")


def _zip_fault(path: str, info: zipfile.ZipInfo) -> str | None:
    if path.startswith("/") or path[1:3] == ":/" or ".." in path.split("/"):
        return ESCAPES
    if path.count("/") > MAX_FOLDERS:
        return TOO_DEEP
    if stat.S_ISLNK(info.external_attr >> 16):
        return "is a link"
    return None if info.compress_type in BOUNDED_METHODS else "is packed by an unusual method; zip it again"


def _folder_members(root: str, leave_out: set[str]) -> Iterator[Member]:
    pending = [(root, "")]
    while pending:
        folder, prefix = pending.pop()
        try:
            with os.scandir(folder) as listing:
                for entry in listing:
                    member = _on_disk(entry, prefix)
                    if entry.path in leave_out or CLUTTER.search(member.path):
                        continue
                    yield member
                    if member.path.endswith("/"):
                        pending.append((entry.path, member.path))
        except OSError as error:
            if not prefix:
                raise
            yield Member(prefix, fault=f"cannot be listed: {error.strerror}")


def _on_disk(entry: os.DirEntry[str], prefix: str) -> Member:
    path = prefix + _as_text(entry.name)
    if entry.is_dir(follow_symlinks=False):
        return Member(path + "/")
    if entry.is_file(follow_symlinks=False):
        return Member(path, entry.stat().st_size, entry.path)
    return Member(path, fault="is a link" if entry.is_symlink() else "is not an ordinary file")


def _as_text(name: str) -> str:
    """One spelling of accents and slashes on every system, and no bytes that are not text."""
    return unicodedata.normalize("NFC", name.encode(errors="xmlcharrefreplace").decode()).replace("\\", "/")
