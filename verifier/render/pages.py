"""The Jinja environment of every HTML page. All values are escaped."""

from __future__ import annotations

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def render_page(template_name: str, **values: Any) -> str:
    """Fill in a template from verifier/render/templates."""
    page = _environment().get_template(template_name).render(**values)
    return page.encode("utf-8", "replace").decode()  # a file name may hold surrogates, which cannot be saved


def points(value: float) -> str:
    """Points to two decimals, without trailing zeros."""
    return f"{value:.2f}".rstrip("0").rstrip(".")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("verifier.render"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters["points"] = points
    return environment
