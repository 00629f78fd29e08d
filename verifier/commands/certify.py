"""verifier certify"""

from __future__ import annotations

from pathlib import Path

import click

INPUT = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT = click.Path(dir_okay=False, writable=True, path_type=Path)


def _weights(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, float] | None:
    try:
        return {label: float(factor) for label, factor in (value.rsplit("=", 1) for value in values)} or None
    except ValueError:
        raise click.BadParameter("write a label, an equals sign and a number, such as 1=5") from None


@click.command("certify")
@click.argument("data", type=INPUT)
@click.argument("model", type=INPUT)
@click.option("-C", "-c", "C", type=float, metavar="VALUE", help="The C of training; inf is the hard margin.")
@click.option("--tol", type=float, metavar="VALUE", help="The tolerance of training (LIBSVM's -e).  [default: 0.001]")
@click.option(
    "--weight", metavar="LABEL=FACTOR", multiple=True, callback=_weights, help="A class weight (LIBSVM's -w)."
)
@click.option("--label", metavar="COLUMN", help="The label column of a CSV file: a header, a number, first or last.")
@click.option("--json", "json_path", type=OUTPUT, metavar="OUT", help="Write the certificate as JSON.")
@click.option("--html", "html_path", type=OUTPUT, metavar="OUT", help="Write a page that plots margins against alpha.")
def command(
    data: Path,
    model: Path,
    C: float | None,
    tol: float | None,
    weight: dict[str, float] | None,
    label: str | None,
    json_path: Path | None,
    html_path: Path | None,
) -> None:
    """Say whether a trained SVM is optimal for its data.

    DATA is the training set, as CSV or LIBSVM text. MODEL is a LIBSVM model file, or JSON with one alpha per row:
    {"alpha": [...], "b": -2, "kernel": "rbf", "gamma": 0.5}. Nothing is trained again.

    Exits with 0 if the model is optimal, 1 if it is not, and 2 if there is no verdict.
    """
    from verifier.certificates import certify
    from verifier.certificates.data_files import read_data
    from verifier.certificates.model_files import read_model
    from verifier.errors import InputError

    for out in (json_path, html_path):
        if out and out.exists() and (out.samefile(data) or out.samefile(model)):
            raise InputError(f"{out} is an input; choose another name for the output")
    trained = read_model(model)
    if C is None and trained.C is None:
        raise InputError(f"{model} does not record C; give the one it was trained with, as -C 1 for LIBSVM's default")
    X, y = read_data(data, trained, label)
    certificate = certify(trained, X, y, C=C, tol=tol, class_weight=weight)
    click.echo(str(certificate))
    try:
        if json_path:
            json_path.write_bytes(certificate.to_json())
        if html_path:
            html_path.write_text(certificate.to_html(), encoding="utf-8")
    except OSError as error:
        raise InputError(f"cannot write {error.filename}: {error.strerror}") from None
    raise SystemExit(0 if certificate.ok else 1)
