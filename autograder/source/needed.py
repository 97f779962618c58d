"""Cut a notebook's history down to the statements that the tasks depend on."""

import ast
import symtable
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from autograder.source.statements import Statement, split


@dataclass(frozen=True)
class _Names:
    bound: frozenset[str]
    read: frozenset[str]  # from the top level, by the statement or by any function in it


def only_needed(text: str, tasks: Collection[str]) -> str:
    """Return `text` with every other statement blanked, so that line numbers stay as they are."""
    statements = split(text)
    latest = {statement.name: statement for statement in statements}
    live = [s for s in statements if (latest[s.name] is s if s.name else s.node)]
    names = {statement: _names(statement) for statement in live}
    # A statement that only reads a variable may still change it, as `table.append(1)` does.
    variables = {name for s in live if not _declares(s) for name in names[s].bound}
    needed, kept = set(tasks), {statement for statement in live if _is_blanket_import(statement)}
    while more := [
        s
        for s in live
        if s not in kept
        and needed & (names[s].bound | (set() if _declares(s) else names[s].read & variables))
    ]:
        kept.update(more)
        needed.update(*(names[statement].read for statement in more))
    shown = {line for statement in kept for line in range(statement.line, statement.last + 1)}
    return "\n".join(line * (i in shown) for i, line in enumerate(text.split("\n"), 1))


def _declares(statement: Statement) -> bool:
    kinds = ast.ClassDef | ast.Import | ast.ImportFrom
    return bool(statement.name) or isinstance(statement.node, kinds)


def _is_blanket_import(statement: Statement) -> bool:
    node = statement.node
    return isinstance(node, ast.ImportFrom) and (
        node.module == "__future__" or node.names[0].name == "*"
    )


def _names(statement: Statement) -> _Names:
    try:
        top = symtable.symtable(ast.unparse(statement.node) if statement.node else "", "", "exec")
    except (SyntaxError, RecursionError):  # such as `nonlocal` outside any function
        top = symtable.symtable("", "", "exec")
    bound = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    read = {
        symbol.get_name()
        for scope in _scopes(top)
        for symbol in scope.get_symbols()
        if symbol.is_referenced() and (scope is top or symbol.is_global())
    }
    return _Names(frozenset(bound | {statement.name} - {""}), frozenset(read))


def _scopes(scope: symtable.SymbolTable) -> Iterator[symtable.SymbolTable]:
    yield scope
    for child in scope.get_children():
        yield from _scopes(child)
