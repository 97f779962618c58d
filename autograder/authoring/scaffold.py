"""A small working assignment, for an author to turn into their own."""

import keyword
import re
import sys
from pathlib import Path

import jinja2

from autograder.course import Assignment, Course
from autograder.errors import UserError

# A file of one of these names would hide a library, or overwrite another of the assignment's files.
_TAKEN = {"numpy", "matplotlib", "pytest", "otter", "shared", "autograder", "demo", "mistakes",
          "alternatives", "reference", "conftest", *sys.stdlib_module_names}  # fmt: skip


def add(course: Course, name: str) -> Assignment:
    """Write all of a new assignment but what `mlcourse build` generates."""
    _ = course.seed  # a release has none, and is told so
    assignment = _named(course, name)
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
    )
    facts = {
        "module": assignment.module,
        "number": f"{assignment.number:02}",
        "title": assignment.module.replace("_", " ").capitalize(),
    }
    for template in templates.list_templates(extensions=["jinja"]):
        side, _, file = template.removesuffix(".jinja").partition("/")
        path = course.root / side / assignment.name / file.replace("NAME", assignment.module)
        path.parent.mkdir(parents=True, exist_ok=True)
        text = templates.get_template(template).render(facts)
        path.write_text(text, encoding="utf-8", newline="\n")
    return assignment


def _named(course: Course, name: str) -> Assignment:
    spelled = re.sub(r"[ -]+", "_", name.strip().lower().removesuffix(".py"))
    if not (found := re.fullmatch(r"(?:([0-9]{1,3})_)?([a-z][a-z0-9_]{0,49})", spelled)):
        raise UserError(
            f"'{name}' can't name a Python file. Use up to 50 plain letters, digits and "
            "underscores, and start with a letter, as in k_means."
        )
    module, existing = found[2], course.assignments
    if module in _TAKEN or keyword.iskeyword(module) or module.startswith("test_"):
        raise UserError(f"{module}.py would clash with Python or the course. Choose another name.")
    number = int(found[1] or max((a.number for a in existing), default=0) + 1)
    assignment = Assignment(course.root, f"{number:02}_{module}")
    for other in existing:
        if other.module == module or other.number == number:
            raise UserError(f"There is already {other.name}. Choose another name or number.")
    if assignment.staff_folder.exists():
        raise UserError(f"{assignment.staff_folder} exists. Move it away, or choose another name.")
    return assignment
