"""Cut one function out of a file, and make every small slip in it."""

from __future__ import annotations

import ast
import copy
import warnings
from collections.abc import Collection, Iterator

OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub,), ast.Sub: (ast.Add,), ast.Mult: (ast.Div, ast.Add), ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Mult,), ast.Pow: (ast.Mult,), ast.MatMult: (ast.Mult,), ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,), ast.And: (ast.Or,), ast.Or: (ast.And,),
    ast.Lt: (ast.LtE, ast.Gt), ast.LtE: (ast.Lt, ast.GtE), ast.Gt: (ast.GtE, ast.Lt), ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq,), ast.NotEq: (ast.Eq,), ast.NotIn: (ast.In,),
}  # fmt: skip
CONFUSED = [
    ("i", "j"), ("A", "B"), ("u", "v"), ("L", "H"), ("low", "high"), ("lower", "upper"), ("fpr", "tpr"),
    ("alpha", "beta"), ("X", "X_new"), ("gamma", "coef0"), ("min", "max"), ("argmin", "argmax"),
    ("minimum", "maximum"), ("sum", "mean"), ("zeros", "ones"), ("any", "all"), ("sin", "cos"), ("tanh", "tan"),
]  # fmt: skip
PARTNER = dict(CONFUSED) | {second: first for first, second in CONFUSED}


def cut_out(source: str, function: str, template: Collection[str]) -> str:
    """The function with the helpers and imports that it needs. Other template functions become private helpers."""
    body = ast.parse(source).body
    needed, kept = {function}, []
    while fresh := [statement for statement in body if statement not in kept and _defines(statement) & needed]:
        kept += fresh
        needed |= {name for statement in fresh for name in _names(statement)}
    module = ast.Module([statement for statement in body if statement in kept], [])
    private = set(template) - {function}
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef) and node.name in private:
            node.name = f"_{node.name}_helper"
        elif isinstance(node, ast.Name) and node.id in private:
            node.id = f"_{node.id}_helper"
    return ast.unparse(module) + "\n"


def mutants_of(source: str) -> Iterator[str]:
    """Every valid source that differs from this one by one slip."""
    tree = ast.parse(source)
    known = _names(tree) | {"min", "max"}
    for parent in list(ast.walk(tree)):
        for field, value in ast.iter_fields(parent):
            for variant in _variants(value, known):
                setattr(parent, field, variant)
                mutant = ast.unparse(ast.fix_missing_locations(tree)) + "\n"
                if _compiles(mutant):
                    yield mutant
            setattr(parent, field, value)


def _compiles(source: str) -> bool:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(source, "mutant", "exec")
    except SyntaxError:
        return False
    return True


def _defines(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return {alias.asname or alias.name for alias in statement.names}
    return set()


def _names(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _variants(value: object, known: set[str]) -> Iterator[object]:
    """Replacements for one field of a node, which holds a node or a list of them."""
    if isinstance(value, ast.AST):
        yield from _slips(value, known)
    elif isinstance(value, list):
        for at, item in enumerate(value):
            for slip in _slips(item, known):
                yield [*value[:at], slip, *value[at + 1 :]]
            if isinstance(item, ast.For) and len(item.body) > 1:
                dedented = _with(item, body=item.body[:-1])
                yield [*value[:at], dedented, item.body[-1], *value[at + 1 :]]
            if isinstance(item, ast.For | ast.If) and isinstance(_next(value, at), ast.AugAssign | ast.Return):
                yield [*value[:at], _with(item, body=[*item.body, value[at + 1]]), *value[at + 2 :]]


def _next(items: list[object], at: int) -> object:
    return items[at + 1] if at + 1 < len(items) else None


def _with(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _slips(node: object, known: set[str]) -> Iterator[ast.AST]:
    yield from (operator() for operator in OPERATORS.get(type(node), ()))
    match node:
        case ast.Constant(value=bool(flag)):
            yield ast.Constant(not flag)
        case ast.Constant(value=int(number) | float(number)):
            yield from (ast.Constant(other) for other in (number + 1, number - 1 if number >= 1 else 0))
        case ast.Name(id=name, ctx=ast.Load()) if PARTNER.get(name) in known:
            yield ast.Name(PARTNER[name], ast.Load())
        case ast.Attribute(value=value, attr="T"):
            yield value
        case ast.Attribute(attr=name) if name in PARTNER:
            yield _with(node, attr=PARTNER[name])
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case ast.BoolOp(values=values):
            yield from values
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.IfExp(body=body, orelse=orelse):
            yield from (body, orelse)
        case ast.Call(func=ast.Name(id="range"), args=[stop]):
            yield _with(node, args=[ast.Constant(1), stop])
            yield _with(node, args=[ast.BinOp(stop, ast.Sub(), ast.Constant(1))])
        case ast.Call(func=ast.Name(id="min" | "max" | "abs") | ast.Attribute(attr="abs" | "sqrt" | "exp"), args=args):
            yield from args
        case ast.AugAssign(target=target, value=value):
            yield from (ast.Assign([target], value), ast.Pass())
        case ast.Break() | ast.Continue() | ast.Expr() | ast.Assign(targets=[ast.Subscript()]):
            yield ast.Pass()
