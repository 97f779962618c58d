"""key.toml: the answers to an assignment's questions. It is never released."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Struct, structs

from autograder.course import answers
from autograder.course.answers import Answer
from autograder.course.reading import read_toml, record
from autograder.course.settings import Kind, Positive, Question
from autograder.errors import UserError

_ROUNDING = 1e-9  # so that an answer exactly at the edge of the tolerance is inside it
_Tolerance = Annotated[float, Meta(ge=0, le=1e300)]


class RubricItem(Struct, frozen=True, forbid_unknown_fields=True):
    points: Positive  # a weight: the items are scaled to add up to the question's points
    text: str


class Key(Struct, frozen=True):
    answer: Any = None  # an `Answer`; None if it has variants, or is written and has no model
    tolerance: _Tolerance = 0.0
    relative: _Tolerance = 0.0
    explain: dict[str, str] = {}  # by wrong option: "B", or "TRUE"
    rubric: tuple[RubricItem, ...] = ()

    def accepts(self, given: Answer, right: Answer) -> bool:
        if isinstance(given, float) and isinstance(right, float):
            allowed = max(self.tolerance, self.relative * abs(right))
            return abs(given - right) <= allowed + min(_ROUNDING * (abs(right) or 1e-3), 1e-3)
        return given == right


_KEYS = {
    Kind.CHOICE: {"answer": "", "explain": 'a table by wrong option, like { B = "Why not." }'},
    Kind.NUMBER: {"answer": "", **dict.fromkeys(["tolerance", "relative"], "a number, 0 or more")},
    Kind.WRITTEN: {
        "answer": "",
        "rubric": 'a list like [{ points = 2, text = "Says that ..." }], with points above 0',
    },
}


def read(path: Path, questions: Mapping[str, Question], varied: frozenset[str]) -> dict[str, Key]:
    """Return a key for every question. Those that are `varied` get their answers from key.py."""
    needed = any(question.kind is not Kind.WRITTEN for question in questions.values())
    tables = read_toml(path) if needed or path.is_file() else {}
    for name in tables.keys() - questions.keys():
        raise UserError(
            f"{path}, [{name}]: there is no such question. Correct the name, remove the table, "
            f"or add [questions.{name}] to assignment.toml."
        )
    return {
        name: _key(question, tables.get(name, {}), f"{path}, [{name}]", name in varied)
        for name, question in questions.items()
    }


def understood(question: Question, value: Any, where: str) -> Answer | None:
    """Read something that an author gives as an answer, by the same rules as a student's."""
    try:
        return answers.read(question, value)
    except answers.NotUnderstood as error:
        raise UserError(
            f"{where}: {value!r} can't be an answer to {question.name}. {error}"
        ) from None


def _key(question: Question, table: Any, where: str, varied: bool) -> Key:
    key = record(Key, table, where, _KEYS[question.kind])
    answer = understood(question, key.answer, where)
    if question.kind is not Kind.WRITTEN:
        if answer is None and not varied:
            raise UserError(f"{where}: add its answer, which is {answers.form(question)}.")
        if answer is not None and varied:
            raise UserError(
                f"{where}: it has variants, so key.py gives its answer. Remove this one."
            )
    explain: dict[str, str] = {}
    for option, text in key.explain.items():
        chosen = understood(question, option, f"{where}, explain")
        explain |= dict.fromkeys(chosen if isinstance(chosen, frozenset) else (), text)
    return structs.replace(key, answer=answer, explain=explain)
