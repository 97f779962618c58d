"""Look through a release for anything from solutions/, whichever assignment it belongs to.

Code is compared as a run of tokens, so it is found in a handout, a comment or a notebook, with
any layout and under other variable names.
"""

import ast
import io
import json
import keyword
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from autograder.course import Assignment, Course, parse, read_text
from autograder.release.contents import File

FEWEST_TOKENS = 14  # a shorter body, such as `X @ w`, turns up in honest code
FEWEST_SEED_DIGITS = 7  # and so does a shorter number
FEWEST_WORDS = 20  # of an answer

_TOKEN = re.compile(r"[^\W\d]\w*|\d[\d_]*(?:\.\d*)?(?:e-?\d+)?|\S")
_COMMENT = re.compile(r"(?<=\S)[ \t]+#.*")
# What differs between two layouts of the same code.
_LAYOUT = {"(", ")", ",", "#", '"', "'", "\\", ";", ">", "return"}


@dataclass(frozen=True)
class Leak:
    path: str
    what: str


@dataclass(frozen=True)
class _Tokens:
    shape: str  # one character a token, the same for every variable
    words: tuple[str, ...]


def leaks(course: Course, files: Iterable[File]) -> list[Leak]:
    codes: dict[str, str] = {}
    pieces = [piece for assignment in course.assignments for piece in _private_code(assignment)]
    patterns = [(what, _tokens(text, codes)) for what, text in pieces]
    patterns = [(what, tokens) for what, tokens in patterns if len(tokens.words) >= FEWEST_TOKENS]
    answers = [answer for assignment in course.assignments for answer in _answers(assignment)]
    seed = abs(course.seed)
    spellings = [str(seed), f"{seed:x}"] if len(str(seed)) >= FEWEST_SEED_DIGITS else []

    found = []
    for file in files:
        for text in _texts(file.path, file.data):
            plain = text.lower().replace("_", "").replace(",", "")
            if any(spelling in plain for spelling in spellings):
                found.append(Leak(file.path, "the seed of the hidden tests"))
            tokens, words = _tokens(text, codes), _words(text)
            found += [Leak(file.path, what) for what, code in patterns if _holds(tokens, code)]
            found += [Leak(file.path, what) for what, answer in answers if answer in words]
    return list(dict.fromkeys(found))


def _private_code(assignment: Assignment) -> Iterator[tuple[str, str]]:
    for path in sorted(assignment.staff_folder.glob("*.py")):
        for node in parse(path).body:
            if not isinstance(node, ast.FunctionDef):
                continue
            body = "\n".join(map(ast.unparse, node.body[bool(ast.get_docstring(node)) :]))
            what = f"`{node.name}` from solutions/{assignment.name}/{path.name}"
            # Hidden and visible tests may make their data with the same helper.
            if path != assignment.hidden_tests or node.name.startswith("test"):
                yield what, body


def _answers(assignment: Assignment) -> Iterator[tuple[str, str]]:
    path = assignment.staff_folder / "answers.md"
    for paragraph in re.split(r"\n\s*\n|\n(?=\d+\. )", read_text(path)) if path.is_file() else []:
        words = _words(paragraph).split()
        if len(words) >= FEWEST_WORDS:
            # Its end, since an answer may begin by repeating the question.
            what = f"an answer from solutions/{assignment.name}/{path.name}"
            yield what, " ".join(words[-FEWEST_WORDS:])


def _texts(name: str, data: bytes) -> Iterator[str]:
    """Yield each way to read a file as text."""
    if name.endswith((".npz", ".zip")) and zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.namelist():
                yield from _texts(member, archive.read(member))
        return
    if b"\0" in data:
        # Text within a binary file. NumPy stores four bytes a character.
        yield b"\n".join(re.findall(rb"[\s -~]{7,}", data.replace(b"\0", b""))).decode()
        return
    text = data.decode(errors="replace")
    yield text
    if "#" in text:
        yield _COMMENT.sub("", text)
    with suppress(SyntaxError, ValueError, RecursionError):
        if name.endswith(".py"):
            yield ast.unparse(ast.parse(data))
        elif name.endswith((".json", ".ipynb")):
            yield re.sub("#.*", "", strings := "\n".join(_strings(json.loads(data))))
            yield strings


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", text.lower()))


def _tokens(text: str, codes: dict[str, str]) -> _Tokens:
    words = [word for word in _TOKEN.findall(text) if word not in _LAYOUT]
    shape = []
    for before, word in zip(["", *words], words, strict=False):
        if word.isidentifier() and before != "." and not keyword.iskeyword(word):
            shape.append("v")
        else:
            key = "0" if word[0].isdigit() else word
            shape.append(codes.setdefault(key, chr(0x10000 + len(codes))))
    return _Tokens("".join(shape), tuple(words))


def _holds(text: _Tokens, code: _Tokens) -> bool:
    """Say whether `text` holds `code`, with its variables renamed one for one."""
    start = -1
    while (start := text.shape.find(code.shape, start + 1)) >= 0:
        there = text.words[start : start + len(code.words)]
        pairs = set(zip(code.words, there, strict=True))
        is_renaming = len(pairs) == len(set(code.words)) == len(set(there))
        if is_renaming and all(a == b for a, b in pairs if a[0].isdigit()):
            return True
    return False
