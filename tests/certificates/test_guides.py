"""The Python examples of the reference and certificate pages hold their own assertions."""

import re
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["reference.md", "certificates.md"])
def test_examples_run(page):
    text = (Path(__file__).parents[2] / "docs" / page).read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})
