"""Build what an instructor uploads to Gradescope or PrairieLearn."""

from __future__ import annotations

import secrets
from functools import partial
from pathlib import Path

import msgspec

from verifier.assignment import Assignment
from verifier.errors import InputError
from verifier.platforms.results import PLATFORMS
from verifier.platforms.run import GRADING_FILE, Grading
from verifier.platforms.wheel import build_wheel, extra_packages, mode, zipped
from verifier.render.pages import render_file
from verifier.report import Report

SPARE_SECONDS = 3  # of the platform's limit, to stop and leave a results file
MOST_MEMORY_MB = 448  # what a container of 768 MB has left for the submission

_fill = partial(render_file, __package__)


def write_package(name: str, assignment: Assignment, out: Path, seed: int | None, timeout: int | None) -> Path:
    """Write the zip or folder for the platform `name`, and return its path. Nothing is overwritten."""
    platform = PLATFORMS[name]
    timeout = timeout or platform.timeout
    assignment.require_complete()
    wheel_name, wheel = build_wheel()
    requirements = "".join(f"{package}\n" for package in extra_packages(assignment)).encode()
    installer = {"setup.sh": _fill("setup.sh", wheel=wheel_name), "requirements.txt": requirements, wheel_name: wheel}
    script = _fill("run.sh", name=name, platform=platform, seconds=timeout - SPARE_SECONDS)
    settings = msgspec.structs.replace(
        assignment.settings(secrets.randbits(53) if seed is None else seed),
        memory_mb=min(assignment.limits.memory_mb, MOST_MEMORY_MB),
        wall_seconds=timeout - 3 * SPARE_SECONDS,  # it neither counts starting up nor cuts a call short
    )
    unfinished = Report(submission="", seed=None, problem="Grading did not finish.")
    grader = {
        GRADING_FILE: msgspec.json.encode(Grading(assignment, settings)),
        "unfinished.json": msgspec.json.encode(platform.results(unfinished)),
    }
    if name == "gradescope":
        out = out / "autograder.zip" if out.is_dir() else out
        _create({out: zipped({**installer, **grader, "run_autograder": script})})
    else:
        image = {**installer, "Dockerfile": _fill("Dockerfile")}
        contents = {out / "image" / file: content for file, content in image.items()}
        contents |= {out / platform.grader / file: content for file, content in {**grader, "run.sh": script}.items()}
        _create({**contents, out / "grading-options.json": _fill("info.json", platform=platform, timeout=timeout)})
    return out


def _create(contents: dict[Path, bytes]) -> None:
    """Write new files that their owner alone can read."""
    for path in contents:
        if path.exists():
            raise InputError(f"{path} is already there, and may hold the only copy of a seed; choose another --out")
    try:
        for path, content in contents.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch(mode(content) & 0o700, exist_ok=False)
            path.write_bytes(content)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
