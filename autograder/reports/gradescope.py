"""A result in the format of Gradescope's results.json."""

from typing import Any

from autograder.reports.wording import UNGRADED, follow_through
from autograder.result import Line, Outcome, Result, TaskResult, TestResult


def results(result: Result) -> dict[str, Any]:
    """Return the contents of results.json. After a grader error, it holds no total."""
    notes = [_join(note.message, _line(note.line) if note.line else "") for note in result.notes]
    found: dict[str, Any] = {
        "score": result.score,
        "output": _join(UNGRADED if result.grader_error else "", *notes),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"assignment": result.assignment, "max_score": result.max_score},
        "tests": [
            {"number": f"{i}.{j}", **test}
            for i, task in enumerate(result.tasks, 1)
            for j, test in enumerate(_tests(task), 1)
        ],
    }
    if result.grader_error:
        del found["score"]
    return found


def _tests(task: TaskResult) -> list[dict[str, Any]]:
    # Advice goes with a failure, so that it is shown no sooner than that failure is.
    advised = min(task.tests, key=lambda test: (test.passed, test.hidden), default=None)
    mistake = f"{task.mistake.name}: {task.mistake.hint}" if task.mistake else ""
    advice = _join(mistake, follow_through(task))
    return [_test(task.name, test, advice if test is advised else "") for test in task.tests]


def _test(task: str, test: TestResult, advice: str) -> dict[str, Any]:
    entry = {
        "name": f"{task}: {test.title}",
        "score": test.score,
        "max_score": test.points,
        "status": "passed" if test.passed else "failed",
        "output": _join("" if test.passed else _failure(test), advice),
        "tags": [task],
        "visibility": "after_published" if test.hidden else "visible",
    }
    if test.outcome is Outcome.GRADER_ERROR:
        del entry["score"]  # or Gradescope would add the tests up, and call that the grade
    return entry


def _failure(test: TestResult) -> str:
    return _join(
        test.call,
        test.message or f"{test.outcome.capitalize()}.",
        *map(_line, test.trace),
        test.hint and f"Hint: {test.hint}",
        test.output and f"Your code printed:\n{test.output}",
    )


def _line(line: Line) -> str:
    return f"{line.place}:\n    {line.text.strip()}"


def _join(*parts: str) -> str:
    return "\n".join(filter(None, parts))
