"""verifier package"""

from __future__ import annotations

from pathlib import Path

import click

NEXT_STEPS = {
    "gradescope": "Upload it under Configure Autograder, and set the autograder's points to {points}.",
    "prairielearn": "Build and push the Docker image in image/, copy tests/ into the question's folder, "
    "and add grading-options.json to its info.json.",
}


@click.command("package")
@click.argument("platform", type=click.Choice(list(NEXT_STEPS), case_sensitive=False))
@click.option("--assignment", required=True, metavar="FILE", type=Path, help="The assignment.toml to grade by.")
@click.option("--out", required=True, metavar="PATH", type=Path, help="The zip or folder to write.")
@click.option("--seed", type=click.IntRange(0, 2**53), metavar="N", help="Keep an earlier seed.  [default: a new one]")
@click.option(
    "--timeout",
    type=click.IntRange(min=15),
    metavar="SECONDS",
    help="The platform's time limit.  [default: 600 on Gradescope, 30 on PrairieLearn]",
)
def command(platform: str, assignment: Path, out: Path, seed: int | None, timeout: int | None) -> None:
    """Build an autograder for Gradescope or PrairieLearn."""
    from verifier.assignment import load_assignment
    from verifier.platforms.package import write_package
    from verifier.render.pages import points

    loaded = load_assignment(assignment)
    click.echo(f"Wrote {write_package(platform, loaded, out, seed, timeout)}")
    click.echo("It holds the secret seed, so keep it from students.")
    click.echo(NEXT_STEPS[platform].format(points=points(sum(criterion.points for criterion in loaded.rubric))))
