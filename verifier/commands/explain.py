"""verifier explain"""

from __future__ import annotations

import click


@click.command("explain")
@click.argument("check_id", required=False)
@click.option("--markdown", is_flag=True, help="Print the whole catalogue as Markdown.")
def command(check_id: str | None, markdown: bool) -> None:
    """Say what a check or a family claims, and why it is true."""
    from verifier.render import catalogue

    if markdown:
        click.echo(catalogue.as_markdown(), nl=False)
    else:
        click.echo(catalogue.explain(check_id) if check_id else catalogue.listing())
