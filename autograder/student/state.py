"""What is remembered between commands, in the course's `.mlcourse/`. Losing it loses no work."""

import json
import os
from pathlib import Path
from typing import Any

from autograder.course import Assignment

FORMAT = 1


def recall(assignment: Assignment, topic: str) -> dict[str, Any]:
    """Return what was last remembered: nothing, if it is damaged or of another format."""
    try:
        stored = json.loads(_path(assignment, topic).read_bytes())
    except (OSError, ValueError, RecursionError):
        return {}
    is_ours = isinstance(stored, dict) and stored.get("format") == FORMAT
    return stored[topic] if is_ours and isinstance(stored.get(topic), dict) else {}


def remember(assignment: Assignment, topic: str, facts: dict[str, Any]) -> bool:
    """Store `facts`, and say whether that worked: the course's folder may be read-only."""
    path = _path(assignment, topic)
    draft = path.with_suffix(f".{os.getpid()}")  # a watch and a check may write at once
    try:
        path.parent.mkdir(exist_ok=True)
        (path.parent / ".gitignore").write_bytes(b"*\n")
        draft.write_text(json.dumps({"format": FORMAT, topic: facts}), encoding="utf-8")
        draft.replace(path)
    except OSError:
        return False
    return True


def _path(assignment: Assignment, topic: str) -> Path:
    return assignment.root / ".mlcourse" / f"{assignment.name}.{topic}.json"
