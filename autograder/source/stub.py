"""Make a stub from a reference. Only what is named here survives, so nothing leaks by default."""

import ast
import re
from collections.abc import Collection

_BODY = "    raise NotImplementedError  # replace this line with your code"


def generate(reference: str, tasks: Collection[str]) -> str:
    """Return the module's docstring, its tasks' signatures and docstrings, and what those need.

    Imports, type aliases, constants and named tuples are kept only if a signature uses them,
    but NumPy always is.
    """
    tree = ast.parse(reference)
    lines = reference.split("\n")
    functions = [n for n in tree.body if isinstance(n, ast.FunctionDef) and n.name in tasks]
    needed = {"np"}.union(*(_names(f.args) | _names(f.returns) for f in functions))
    aliases: list[str] = []
    for node in reversed(tree.body):
        if _declared_name(node) in needed:
            needed |= _names(node)
            text = "\n".join(lines[node.lineno - 1 : node.end_lineno])
            aliases.insert(0, f"\n\n{text}\n\n" if isinstance(node, ast.ClassDef) else text)

    head = []
    if ast.get_docstring(tree):
        head.append("\n".join(lines[tree.body[0].lineno - 1 : tree.body[0].end_lineno]))
    head += [*_imports(tree, needed), re.sub(r"^\n\n", "\n", "\n".join(aliases))]
    parts = ["\n\n".join(filter(None, head)), *(_function(f, lines) for f in functions)]
    return "\n\n\n".join(part.rstrip("\n") for part in parts if part) + "\n"


def _names(node: ast.AST | None) -> set[str]:
    return {n.id for n in ast.walk(node) if isinstance(n, ast.Name)} if node else set()


def _declared_name(node: ast.stmt) -> str | None:
    """Return the name of an alias, a constant or a class of fields: what holds no algorithm."""
    if any(isinstance(inner, ast.FunctionDef | ast.Lambda) for inner in ast.walk(node)):
        return None
    match node:
        case ast.AnnAssign(target=ast.Name(name)) | ast.Assign(targets=[ast.Name(name)]):
            return name
        case ast.ClassDef(name=name, decorator_list=[]):
            return name
    return None


def _imports(tree: ast.Module, needed: set[str]) -> list[str]:
    """Return the imports in three groups: the standard library, NumPy, and `shared`."""
    standard: list[str] = []
    numpy = ["import numpy as np"]
    shared: list[str] = []
    for node in tree.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            package = (getattr(node, "module", None) or node.names[0].name).partition(".")[0]
            # `shared` never holds a solution, and a student needs its types, such as tree nodes.
            node.names = [
                name
                for name in node.names
                if package == "shared"
                or (name.asname or name.name).partition(".")[0] in needed - {"np"}
            ]
            if node.names:
                {"numpy": numpy, "shared": shared}.get(package, standard).append(ast.unparse(node))
    return ["\n".join(group) for group in (standard, numpy, shared)]


def _function(node: ast.FunctionDef, lines: list[str]) -> str:
    returns = f" -> {ast.unparse(node.returns)}" if node.returns else ""
    signature = f"def {node.name}({ast.unparse(node.args)}){returns}:"
    first = node.body[0]
    # The author's own layout, unless a comment or the body shares those lines.
    written = "\n".join(lines[node.lineno - 1 : first.lineno - 1]).rstrip()
    if written.endswith(":") and "#" not in written:
        signature = written
    docstring = ast.get_source_segment("\n".join(lines), first) if ast.get_docstring(node) else None
    return "\n".join([signature, *([f"    {docstring}"] if docstring else []), _BODY])
