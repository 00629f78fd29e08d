"""The `verifier` command. Each subcommand is a module of `verifier.commands`, loaded only when it is needed."""

from __future__ import annotations

import importlib
import io
import os
import sys
from typing import Any

import click

from verifier.errors import InputError

COMMANDS = ("check", "grade", "certify", "init", "package", "explain")


class NoVerdict(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(f"verifier.commands.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            raise NoVerdict(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="svm-verifier", prog_name="svm-verifier")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Is this perceptron or SVM implementation right, and if not, why?

    Exit codes: 0 nothing failed, 1 something failed, 2 no verdict.
    """
    if ctx.invoked_subcommand != "certify":
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are tiny, and idle threads spin
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
