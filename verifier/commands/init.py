"""verifier init"""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import Any

import click


class _ListsPresets(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: Any) -> None:
        from verifier.handout.folder import presets

        with formatter.section("Presets"):
            formatter.write_dl([(name, ", ".join(terms.parts)) for name, terms in presets().items()])


@click.command("init", cls=_ListsPresets)
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--preset", metavar="NAME", help="The kind of homework.  [default: smo]")
@click.option("--parts", metavar="NAMES", multiple=True, help="The functions to ask for, separated by commas.")
@click.option("--github-actions", is_flag=True, help="Add a workflow that checks each push to a student's repository.")
def command(folder: Path, preset: str | None, parts: tuple[str, ...], github_actions: bool) -> None:
    """Write an assignment and its handout.

    DIR gets assignment.toml, stubs as a script and as a notebook, and a README for students. Files that are
    already there are kept. If assignment.toml is one of them, the others are written to match it.
    """
    from verifier.handout.folder import write_handout

    names = list(dict.fromkeys(" ".join(parts).replace(",", " ").split()))
    for path, written in write_handout(folder, preset, names, github_actions).items():
        click.echo(f"Wrote {path}" if written else f"Kept  {path}, which was already there")
    assignment = shlex.quote(str(folder / "assignment.toml"))
    click.echo("\nBefore you hand it out, see that your own solution earns full marks:")
    click.echo(f"  verifier check YOUR_SOLUTION.py --assignment {assignment} --instructor")
