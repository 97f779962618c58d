"""Builders of made-up downloads, laid out as each LMS lays out its own.

    ada, bo = Student("Ada Quill", 1, {"hw.py": "..."}), Student("Bo Reed", 2, {"hw.pdf": b"%PDF"})
    write_zip(tmp_path / "submissions.zip", canvas([ada, bo]))

A student who is listed twice has made two attempts.
"""

import io
import json
import re
import zipfile
from dataclasses import dataclass
from datetime import datetime

import yaml


@dataclass(frozen=True)
class Student:
    name: str
    number: int  # Canvas's user, Moodle's participant, Brightspace's user, Gradescope's submission
    files: dict  # path -> str or bytes
    submitted: datetime = datetime(2026, 3, 6, 13, 5)
    late: bool = False  # Canvas's mark
    login: str = ""

    @property
    def username(self):
        return self.login or f"s{self.number}"

    @property
    def email(self):
        return f"{self.username}@example.edu"

    @property
    def sid(self):
        return f"{self.number:07d}"


def canvas(students, anonymous=False):
    entries = {}
    for student in _latest(students):
        first, _, last = student.name.rpartition(" ")
        late = "LATE_" if student.late else ""
        squashed = re.sub(r"\W", "", (last + first).lower())
        who = f"{squashed}_{late}{student.number}"
        if anonymous:
            who = f"{late}anon_a{student.number:04d}"
        for i, (name, content) in enumerate(student.files.items()):
            entries[f"{who}_{student.number * 100 + i}_{name}"] = content
    return entries


def moodle(students, joint="/"):
    """`joint` is "/" since Moodle 4.1, "_/" before, and "_" for a download without folders."""
    return {
        f"{student.name}_{student.number}_assignsubmission_file{joint}{name}": content
        for student in _latest(students)
        for name, content in student.files.items()
    }


def blackboard(students, title="HW_2"):
    entries = {}
    for student in students:
        prefix = f"{title}_{student.username}_attempt_{student.submitted:%Y-%m-%d-%H-%M-%S}"
        receipt = (
            f"Name: {student.name} ({student.username})\nAssignment: {title}\n"
            f"Date Submitted: {student.submitted:%A, %B %d, %Y %I:%M:%S %p} EST\n"
            "Current Grade: Needs Grading\n\n"
            "Submission Field:\nNone.\n\nComments:\nNone.\n\nFiles:\n"
        )
        for name, content in student.files.items():
            stored = f"{prefix}_" + re.sub(r"[^A-Za-z0-9_.]", lambda m: f"{ord(m[0]):x}", name)
            receipt += f"\tOriginal filename: {name}\n\tFilename: {stored}\n\n"
            entries[stored] = content
        entries[f"{prefix}.txt"] = receipt
    return entries


def brightspace(students, joint="/"):
    """`joint` is "/" for a folder a submission, and " - " for a download without folders."""
    entries = {"index.html": "<html></html>"}
    for student in students:
        at = student.submitted
        stamp = f"{at:%b} {at.day}, {at.year} {at.hour % 12 or 12}{at:%M %p}"
        for name, content in student.files.items():
            entries[f"{student.number}-8841 - {student.name} - {stamp}{joint}{name}"] = content
    return entries


def gradescope(students):
    """Its stamps are five hours behind UTC."""
    entries, metadata = {}, {}
    for student in _latest(students):
        folder = f"submission_{student.number}"
        metadata[folder] = {
            ":submitters": [{":name": student.name, ":sid": student.sid, ":email": student.email}],
            ":created_at": f"{student.submitted:%Y-%m-%d %H:%M:%S}.000000000 -05:00",
            ":score": 0.0,
            ":history": [{":submitters": [{":name": "Earlier"}], ":created_at": "2020-01-01"}],
        }
        entries |= {f"{folder}/{name}": content for name, content in student.files.items()}
    entries["submission_metadata.yml"] = yaml.safe_dump(metadata, allow_unicode=True)
    return {f"assignment_77_export/{path}": content for path, content in entries.items()}


BUILDERS = {
    build.__name__: build for build in (canvas, moodle, blackboard, brightspace, gradescope)
}


def zipped(entries, compression=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for path, content in entries.items():
            archive.writestr(path, content)
    return buffer.getvalue()


def write_zip(path, entries):
    path.write_bytes(zipped(entries))
    return path


def write_folder(folder, entries):
    for path, content in entries.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def notebook(*cells):
    """Return an .ipynb file's text. A string is a code cell, and a dict is a cell as it stands."""
    blank = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    full = [
        blank | ({"source": cell.splitlines(keepends=True)} if isinstance(cell, str) else cell)
        for cell in cells
    ]
    return json.dumps({"cells": full, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1)


def _latest(students):
    in_order = sorted(students, key=lambda student: student.submitted)
    return {student.number: student for student in in_order}.values()
