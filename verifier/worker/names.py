"""Which names a piece of code reads, binds and changes."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from msgspec import Struct

DRAWING = re.compile(r"(?i:plot|visuali[sz]|animat)|(?<![a-z])(?:draw|show|display)(?![a-z])")


class Import(NamedTuple):
    module: str
    names: tuple[str, ...] = ()
    level: int = 0


class Use(Struct):
    reads: set[str] = set()  # when the code runs
    later: set[str] = set()  # when the functions that it defines are called
    binds: set[str] = set()
    defines: set[str] = set()  # by def or class
    changes: set[str] = set()  # by assigning to an item or attribute
    writes: set[str] = set()  # outer names that its functions bind or change
    outer: set[str] = set()  # declared global or nonlocal
    attributes: set[str] = set()
    chains: set[tuple[str, ...]] = set()  # such as ("np", "linalg", "norm")
    calls: list[ast.Call] = []  # those whose result is thrown away
    called: set[str] = set()
    imports: list[Import] = []
    inner_imports: list[Import] = []  # in its functions
    packages: dict[str, str] = {}  # for each name bound by an import
    drawing_methods: dict[str, Use] = {}  # kept apart, so that they count only if something calls them

    def all_imports(self) -> list[Import]:
        inner = [found for method in self.drawing_methods.values() for found in method.all_imports()]
        return self.imports + self.inner_imports + inner

    def absorb(self, inner: Use, local: set[str]) -> None:
        """Add what is the same for every kind of nested scope."""
        self.later |= inner.later - local
        self.writes |= inner.writes - local
        self.attributes |= inner.attributes
        self.chains.update(chain for chain in inner.chains if chain[0] not in local)
        self.inner_imports += inner.inner_imports
        self.drawing_methods.update(inner.drawing_methods)


def scan(nodes: Iterable[ast.AST]) -> Use:
    """Walk one scope. Each visitor returns the children that belong to the same scope."""
    use = Use()
    stack: list[Any] = list(nodes)
    while stack:
        node = stack.pop()
        kind = type(node)
        if kind is ast.Name:
            (use.binds if type(node.ctx) is ast.Store else use.reads).add(node.id)
        elif kind is list:
            stack += node
        elif kind in _VISITORS:
            stack += _VISITORS[kind](node, use)
        elif kind is not ast.Constant and isinstance(node, ast.AST):
            stack += [getattr(node, field, None) for field in node._fields]
    return use


def root_of(node: ast.AST) -> str | None:
    """`a` for `a.b[0].c`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def _function(node: ast.FunctionDef | ast.Lambda, use: Use) -> list[Any]:
    signature = node.args
    parameters = [*signature.posonlyargs, *signature.args, *signature.kwonlyargs, signature.vararg, signature.kwarg]
    inner = scan([node.body] if isinstance(node, ast.Lambda) else node.body)
    local = (inner.binds | {parameter.arg for parameter in parameters if parameter}) - inner.outer
    use.absorb(inner, local)
    use.later |= inner.reads - local
    receivers = {root_of(call.func) for call in inner.calls if isinstance(call.func, ast.Attribute)}
    use.writes |= (inner.binds | inner.changes | set(filter(None, receivers))) - local
    use.inner_imports += inner.imports
    if isinstance(node, ast.Lambda):
        return [signature]
    use.binds.add(node.name)
    use.defines.add(node.name)
    return [signature, node.decorator_list]


def _class(node: ast.ClassDef, use: Use) -> list[Any]:
    drawing = [part for part in node.body if isinstance(part, ast.FunctionDef) and DRAWING.search(part.name)]
    inner = scan(part for part in node.body if part not in drawing)
    use.absorb(inner, set())
    use.reads |= inner.reads
    use.imports += inner.imports
    for method in drawing:
        apart = scan([method])
        use.reads |= apart.reads
        use.drawing_methods.setdefault(method.name, Use()).absorb(apart, set())
    use.binds.add(node.name)
    use.defines.add(node.name)
    return [node.bases, node.keywords, node.decorator_list]


def _comprehension(node: ast.ListComp, use: Use) -> list[Any]:
    inner = scan(ast.iter_child_nodes(node))
    local = scan(generator.target for generator in node.generators).binds
    use.absorb(inner, local)
    use.reads |= inner.reads - local
    use.binds |= inner.binds - local
    return [node.generators[0].iter]


def _attribute(node: ast.Attribute, use: Use) -> list[Any]:
    _item(node, use)
    chain: list[str] = []
    base: ast.expr = node
    while isinstance(base, ast.Attribute):
        chain.insert(0, base.attr)
        base = base.value
    use.attributes.update(chain)
    if isinstance(base, ast.Name):
        use.chains.add((base.id, *chain))
    return [base]


def _item(node: ast.Attribute | ast.Subscript, use: Use) -> list[Any]:
    if type(node.ctx) is not ast.Load and (root := root_of(node)):
        use.changes.add(root)
    return [node.value, getattr(node, "slice", None)]


def _call(node: ast.Call, use: Use) -> list[Any]:
    name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
    if isinstance(node.func, ast.Name):
        use.called.add(node.func.id)
    if name in ("import_module", "__import__", "getattr"):
        texts = [part.value for part in node.args if isinstance(part, ast.Constant) and isinstance(part.value, str)]
        if texts and name == "getattr":
            use.attributes.add(texts[0])
            use.chains.add((root_of(node.args[0]) or "", texts[0]))
        elif texts and all(part.isidentifier() for part in texts[0].split(".")):
            use.inner_imports.append(Import(texts[0]))
    return [node.func, node.args, node.keywords]


def _expression(node: ast.Expr, use: Use) -> list[Any]:
    if isinstance(node.value, ast.Call):
        use.calls.append(node.value)
    return [node.value]


def _augmented(node: ast.AugAssign, use: Use) -> list[Any]:
    if isinstance(node.target, ast.Name):
        use.reads.add(node.target.id)
    return [node.target, node.value]


def _import(node: ast.Import | ast.ImportFrom, use: Use) -> list[Any]:
    for alias in node.names:
        if isinstance(node, ast.Import):
            found = Import(alias.name)
        else:
            found = Import(node.module or "", (alias.name,), node.level)
        name = alias.asname or alias.name.partition(".")[0]
        use.binds.add(name)
        use.packages[name] = found.module.partition(".")[0]
        use.imports.append(found)
    return []


def _declaration(node: ast.Global, use: Use) -> list[Any]:
    use.outer.update(node.names)
    return []


_VISITORS: dict[type, Callable[[Any, Use], list[Any]]] = {
    **dict.fromkeys((ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda), _function),
    **dict.fromkeys((ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp), _comprehension),
    **dict.fromkeys((ast.Import, ast.ImportFrom), _import),
    **dict.fromkeys((ast.Global, ast.Nonlocal), _declaration),
    ast.ClassDef: _class,
    ast.Attribute: _attribute,
    ast.Subscript: _item,
    ast.Call: _call,
    ast.Expr: _expression,
    ast.AugAssign: _augmented,
    ast.BinOp: lambda node, use: [node.left, node.right],
}
