"""The grading engine. It knows no assignment by name.

What an assignment's files may import is `autograder.checks` and the two decorators here.
"""

from collections.abc import Callable
from typing import Any, TypeVar

__version__ = "1.0.0"
__all__ = ["figure", "mistake"]

_F = TypeVar("_F", bound=Callable[..., Any])


def mistake(task: str, name: str, hint: str) -> Callable[[_F], _F]:
    """Mark a function in `mistakes.py` as a wrong version of `task`.

    `name` labels it in the class report, and `hint` is what a student who makes it reads.
    The engine reads all three from the source without running it, so they must be literals.
    """
    return lambda function: function


def figure(*needs: str) -> Callable[[_F], _F]:
    """Mark a function in `demo.py` as drawing one figure from the tasks that it `needs`.

    It takes `student` and returns a matplotlib `Figure`. Its docstring is the caption.
    """

    def mark(function: _F) -> _F:
        function.__dict__["needs"] = needs
        return function

    return mark
