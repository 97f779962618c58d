"""Feedback as plain text, for Gradescope, Otter and notebooks."""

from collections.abc import Iterator

from autograder.reports.wording import follow_through
from autograder.result import Line, Note, TaskResult, TestResult


def explained(task: TaskResult) -> Iterator[tuple[TestResult, str]]:
    """Yield each test, with what the student should read beside it."""
    # Advice goes with a failure, so that it is shown no sooner than that failure is.
    advised = min(task.tests, key=lambda test: (test.passed, test.hidden), default=None)
    mistake = f"{task.mistake.name}: {task.mistake.hint}" if task.mistake else ""
    advice = join(mistake, follow_through(task))
    for test in task.tests:
        yield test, join("" if test.passed else _failure(test), advice if test is advised else "")


def note(remark: Note) -> str:
    return join(remark.message, _line(remark.line) if remark.line else "")


def join(*parts: str) -> str:
    return "\n".join(filter(None, parts))


def _failure(test: TestResult) -> str:
    return join(
        test.call,
        test.message or f"{test.outcome.capitalize()}.",
        *map(_line, test.trace),
        test.hint and f"Hint: {test.hint}",
        test.output and f"Your code printed:\n{test.output}",
    )


def _line(line: Line) -> str:
    return f"{line.place}:\n    {line.text.strip()}"
