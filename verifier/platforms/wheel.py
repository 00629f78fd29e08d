"""The toolkit's own wheel, packed from whatever is installed. It is on no package index, so graders carry it."""

from __future__ import annotations

import base64
import hashlib
import io
import zipfile
from collections.abc import Mapping
from importlib import metadata, resources
from pathlib import Path

from verifier.terms import Terms

PACKAGES = ("reference", "checks", "verifier", "student_template")
WHEEL = "Wheel-Version: 1.0\nGenerator: svm-verifier\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
# What coursework often imports and the wheel does not bring, by import name. Other names are never guessed at.
COURSE_PACKAGES = {"cvxopt": "cvxopt", "matplotlib": "matplotlib", "pandas": "pandas", "sklearn": "scikit-learn"}


def build_wheel() -> tuple[str, bytes]:
    """The wheel's file name and content. It needs neither a checkout, nor a build tool, nor the network."""
    installed = metadata.distribution("svm-verifier")
    stem = f"svm_verifier-{installed.version}"
    contents = {}
    for package in PACKAGES:
        folder = Path(str(resources.files(package)))
        for path in sorted(folder.rglob("*")):
            name = path.relative_to(folder.parent)
            if path.is_file() and not any(step == "__pycache__" or step.startswith(".") for step in name.parts):
                contents[name.as_posix()] = path.read_bytes()
    for file_name in ("METADATA", "entry_points.txt"):
        contents[f"{stem}.dist-info/{file_name}"] = (installed.read_text(file_name) or "").encode()
    contents[f"{stem}.dist-info/WHEEL"] = WHEEL.encode()
    record = "".join(f"{name},sha256={_digest(content)},{len(content)}\n" for name, content in contents.items())
    contents[f"{stem}.dist-info/RECORD"] = f"{record}{stem}.dist-info/RECORD,,\n".encode()
    return f"{stem}-py3-none-any.whl", zipped(contents)


def extra_packages(terms: Terms) -> list[str]:
    """What to install beside the wheel, so that students can import what the assignment allows."""
    allowed = COURSE_PACKAGES if terms.allowed_imports is None else {n.split(".")[0] for n in terms.allowed_imports}
    return [package for name, package in COURSE_PACKAGES.items() if name in allowed]


def zipped(contents: Mapping[str, bytes]) -> bytes:
    """A zip archive that depends on `contents` alone."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in contents.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, so that the mode counts wherever the archive was made
            entry.external_attr = (0o100000 | mode(content)) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def mode(content: bytes) -> int:
    """Scripts are executable."""
    return 0o755 if content.startswith(b"#!") else 0o644


def _digest(content: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
