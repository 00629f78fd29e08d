"""The script and the notebook, both cut from student_template/template.py.

`python -m verifier.handout.stubs > student_template/template.ipynb` renews the notebook that is kept beside it.
"""

from __future__ import annotations

import ast
import json
from collections.abc import Collection
from importlib.resources import files
from typing import Any


def script(parts: Collection[str] | None = None, title: str | None = None) -> str:
    """The template with only `parts` in it, under `title`."""
    introduction, imports, stubs = _pieces(parts, title)
    docstring = introduction.replace("\\", "\\\\").replace('"', '\\"')
    return "\n\n\n".join([f'"""{docstring}\n"""\n\n{imports}', *stubs.values()]) + "\n"


def notebook(parts: Collection[str] | None = None, title: str | None = None) -> str:
    """The same as a Jupyter notebook, with a cell for each function."""
    introduction, imports, stubs = _pieces(parts, title)
    code: dict[str, Any] = {"cell_type": "code", "execution_count": None, "outputs": []}
    cells = [
        _cell("introduction", f"# {introduction}", cell_type="markdown"),
        *(_cell(id, source, **code) for id, source in {"imports": imports, **stubs}.items()),
    ]
    metadata = {"kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"}}
    document = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def _cell(id: str, source: str, **fields: Any) -> dict[str, Any]:
    return {**fields, "id": id, "metadata": {}, "source": source.splitlines(keepends=True)}


def _pieces(parts: Collection[str] | None, title: str | None) -> tuple[str, str, dict[str, str]]:
    """The introduction, the imports, and the stubs by name."""
    source = (files("student_template") / "template.py").read_text(encoding="utf-8")
    module, lines = ast.parse(source), source.split("\n")
    heading, text = str(ast.get_docstring(module)).split("\n", 1)
    functions = [node for node in module.body if isinstance(node, ast.FunctionDef)]
    imports = "\n".join(lines[module.body[0].end_lineno : functions[0].lineno - 1]).strip()
    stubs = {
        node.name: "\n".join(lines[node.lineno - 1 : node.end_lineno])
        for node in functions
        if parts is None or node.name in parts
    }
    return f"{title or heading}\n{text}", imports, stubs


if __name__ == "__main__":
    print(notebook(), end="")
