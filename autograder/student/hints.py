"""Hints, one more each time that a student asks."""

from autograder.course import Assignment
from autograder.student import state


def reveal(assignment: Assignment, task: str) -> tuple[str, ...]:
    """Return the hints that were given before, and one more."""
    hints = assignment.task(task).hints
    given = state.recall(assignment, "hints", dict[str, int]) or {}
    count = min(len(hints), max(given.get(task, 0), 0) + 1)
    # Where the count can't be kept, asking again would never get further than the nudge.
    return hints[:count] if state.remember(assignment, "hints", given | {task: count}) else hints
