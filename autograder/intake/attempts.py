"""Who handed in which files, and when, before any of them is read."""

import hashlib
import re
from dataclasses import dataclass, field
from datetime import datetime

from autograder.intake.tree import Node

_UNSAFE = re.compile(r'[<>:"/\\|?*\0-\x1f\x7f]|^[-+=@.~\s]|[.\s]$')
_RESERVED = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)", re.IGNORECASE)  # on Windows
_LONGEST_ID = 100  # bytes


@dataclass(frozen=True)
class Attempt:
    student: str  # the same for all of one student's attempts; not yet safe as a folder's name
    name: str
    nodes: tuple[Node, ...]  # a folder among them stands for the files in it
    lms: str = ""
    keys: dict[str, str] = field(default_factory=dict)
    submitted: datetime | None = None
    marked_late: bool = False
    feedback_path: str = ""
    notes: tuple[str, ...] = ()
    beside: tuple[Node, ...] = ()  # what it may import: a plain file's neighbours, earlier uploads


def numbered(name: str, number: str) -> str:
    """Return an id such as `ada_quill_4821`. The LMS's number keeps namesakes apart."""
    words = re.sub(r"[!-/:-@\[-`{-~]", " ", name.lower()).split()
    return "_".join([*words, number])


def safe_id(student: str) -> str:
    """Return `student` if any system takes it as a folder's name, else a name that one does."""
    cleaned = _UNSAFE.sub("_", student)
    if _RESERVED.match(cleaned):
        cleaned = f"_{cleaned}"
    if cleaned == student and 0 < len(student.encode()) <= _LONGEST_ID:
        return student
    return tagged(cleaned, student)


def tagged(stem: str, origin: str) -> str:
    """Return `stem`, cut to length, with a tag that depends on `origin` and on no classmate."""
    tag = hashlib.sha256(origin.encode()).hexdigest()[:8]
    return f"{stem.encode()[: _LONGEST_ID - 9].decode(errors='ignore') or '_'}-{tag}"
