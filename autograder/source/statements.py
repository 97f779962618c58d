"""Split a file into top-level statements, so that a syntax error costs only the one it is in."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

# A line that can begin a statement: at the margin, and not the rest of an `if` or a `try`.
_START = re.compile(r"(?!(?:else|elif|except|finally)\b)[^\s#)\]}]")
_DEFINITION = re.compile(r"^[ \t]*(?:async +)?def +(\w+)", re.MULTILINE)
_UNFINISHED = ("was never closed", "unterminated triple-quoted", "unexpected EOF")
_MOST_WORK = 20_000_000  # characters parsed in looking for the ends of strings and brackets


@dataclass(frozen=True)
class Statement:
    line: int
    last: int
    node: ast.stmt | None  # None if it doesn't parse
    error: SyntaxError | None = None  # its `lineno` counts from the top of the file
    name: str = ""  # of the function that it defines, or was meant to


def split(text: str) -> list[Statement]:
    """Return the top-level statements of `text`, whose lines end in "\\n"."""
    whole = _parse(text, 1)
    if isinstance(whole, list):
        return whole
    return list(_Splitter(text.split("\n")).statements())


def is_stub(function: ast.FunctionDef) -> bool:
    """Say whether a function holds no work: only a docstring, `pass` or NotImplementedError."""
    return all(
        isinstance(node, ast.Pass)
        or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        or (isinstance(node, ast.Raise) and _is_not_implemented(node.exc))
        for node in function.body
    )


def _is_not_implemented(raised: ast.expr | None) -> bool:
    kind = raised.func if isinstance(raised, ast.Call) else raised
    return isinstance(kind, ast.Name) and kind.id == "NotImplementedError"


class _Splitter:
    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.work = 0
        self.starts = [0]
        decorated = lines[0].startswith("@")
        for i, line in enumerate(lines):
            if i and _START.match(line):
                if not (decorated and line.startswith(("@", "def ", "class ", "async "))):
                    self.starts.append(i)
                decorated = line.startswith("@")
        self.starts.append(len(lines))

    def statements(self) -> Iterator[Statement]:
        i = 0
        while i + 1 < len(self.starts):
            first, stop = self.starts[i : i + 2]
            parsed = self.parse(first, stop)
            if isinstance(parsed, list):
                yield from parsed
            elif longer := self.extend(i, parsed):
                i, statements = longer
                yield from statements
                continue
            else:
                yield from self.salvage(first, stop)
            i += 1

    def parse(self, first: int, stop: int) -> list[Statement] | SyntaxError:
        text = "\n".join(self.lines[first:stop]) + "\n"
        self.work += len(text) + 200
        return _parse(text, first + 1)

    def extend(self, i: int, error: SyntaxError) -> tuple[int, list[Statement]] | None:
        """Try a longer piece, since a string or a bracket may hold lines at the margin."""
        first = self.starts[i]
        for j in range(i + 2, len(self.starts)):
            if self.work > _MOST_WORK or not any(words in error.msg for words in _UNFINISHED):
                break
            parsed = self.parse(first, self.starts[j])
            if isinstance(parsed, list):
                return j, parsed
            error = parsed
        return None

    def salvage(self, first: int, stop: int) -> Iterator[Statement]:
        """Yield a piece that doesn't parse, less any whole statements that are only beside it."""
        while isinstance(parsed := self.parse(first, stop), SyntaxError):
            bad = min(max((parsed.lineno or 0) - 1, first), stop - 1)
            cut = self.cut(first, bad, stop) if self.work < _MOST_WORK else None
            if cut is None:
                found = _DEFINITION.search("\n".join(self.lines[first:stop]))
                parsed.lineno = bad + 1
                yield Statement(first + 1, stop, None, parsed, found[1] if found else "")
                return
            before = self.parse(first, cut)
            yield from before if isinstance(before, list) else self.salvage(first, cut)
            first = cut
        yield from parsed

    def cut(self, first: int, bad: int, stop: int) -> int | None:
        """Return where a stray indented line begins, if the statement above it is complete."""
        before = self.parse(first, bad) if bad > first else None
        if not isinstance(before, list) or not before:
            return None
        node = before[-1].node
        if not isinstance(node, ast.FunctionDef):
            return None if hasattr(node, "body") else bad
        # A line that is indented less than a finished function's body is not part of it.
        indent = len(self.lines[bad]) - len(self.lines[bad].lstrip())
        finished = isinstance(node.body[-1], ast.Return) or self.lines[bad].lstrip()[:4] == "def "
        return bad if finished and 0 < indent < node.body[0].col_offset else None


def _parse(text: str, line: int) -> list[Statement] | SyntaxError:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except SyntaxError as error:
        error.lineno = (error.lineno or 1) + line - 1
        # Such a message counts lines from the top of the piece.
        error.msg = re.sub(r"line (\d+)", lambda m: f"line {int(m[1]) + line - 1}", error.msg)
        return error
    except (ValueError, RecursionError, MemoryError):
        return SyntaxError("Python cannot read this statement", ("", line, 0, ""))
    if line > 1:
        ast.increment_lineno(tree, line - 1)
    return [
        Statement(
            min([node.lineno, *(d.lineno for d in getattr(node, "decorator_list", ()))]),
            node.end_lineno or node.lineno,
            node,
            name=node.name if isinstance(node, ast.FunctionDef) else "",
        )
        for node in tree.body
    ]
