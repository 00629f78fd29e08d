"""Filling in Jinja templates. In an HTML page, every value is escaped."""

from __future__ import annotations

import json
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined


def render_page(template_name: str, **values: Any) -> str:
    """Fill in a template from verifier/render/templates."""
    page = _environment().get_template(template_name).render(**values)
    return page.encode("utf-8", "replace").decode()  # a file name may hold surrogates, which cannot be saved


def render_file(package: str, name: str, /, **values: Any) -> bytes:
    """Fill in `name`.jinja from the templates of `package`, for a file that is not a page."""
    environment = Environment(
        loader=PackageLoader(package), undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    environment.filters["toml"] = lambda value: json.dumps(value, ensure_ascii=False)
    return environment.get_template(f"{name}.jinja").render(**values).encode()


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
