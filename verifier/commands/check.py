"""verifier check"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from verifier.settings import Effort

EXISTING = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)


@click.command("check")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--assignment", type=EXISTING, help="Score against this assignment.toml.")
@click.option("--adapter", type=EXISTING, help="A short file that defines template functions in terms of the code.")
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True, help="Chooses the cases.")
@click.option(
    "--effort", type=click.Choice(["quick", "default", "thorough"]), help="A quarter, or five times, the cases."
)
@click.option("--replay", type=EXISTING, help="Run only the counterexamples that this saved report holds.")
@click.option("--json", "json_path", type=OUTPUT, help="Write the report as JSON.")
@click.option("--html", "html_path", type=OUTPUT, help="Write the report as a page with pictures.")
@click.option("--instructor", is_flag=True, help="Show the assignment's hidden checks too.")
@click.option("--in-process", is_flag=True, help="Run your own code unconfined: for debuggers, or to call a program.")
@click.option("--verbose", "-v", is_flag=True, help="List every check, not only those that need attention.")
def command(
    path: Path,
    assignment: Path | None,
    adapter: Path | None,
    seed: int,
    effort: Effort | None,
    replay: Path | None,
    json_path: Path | None,
    html_path: Path | None,
    instructor: bool,
    in_process: bool,
    verbose: bool,
) -> None:
    """Check a script, notebook or folder."""
    from verifier import sandbox

    if not in_process:
        sandbox.warm_up()

    from verifier.api import verify
    from verifier.render import terminal
    from verifier.render.saved import as_json, save_counterexamples

    report = verify(
        path,
        assignment=assignment,
        adapter=adapter,
        seed=seed,
        effort=effort,
        replay=replay,
        in_process=in_process,
        hidden=instructor,
    )
    again = None
    if saved := replay or save_counterexamples(report, path):
        again = ["verifier", "check", str(path), "--replay", str(saved)]
        again += [
            word
            for flag, file in (("--adapter", adapter), ("--assignment", assignment))
            if file
            for word in (flag, str(file))
        ]
        again += ["--in-process"] * in_process + ["--instructor"] * instructor
    click.echo(terminal.render(report, again=again, verbose=verbose, colour=True))
    if json_path:
        json_path.write_bytes(as_json(report))
    if html_path:
        from verifier.render.html import report_page

        html_path.write_text(report_page(report), encoding="utf-8")
    raise SystemExit(report.exit_code)
