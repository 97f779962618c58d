"""What grading costs beyond the checks themselves: against direct calls, and a fresh pytest."""

import re
import shutil
import sys
from pathlib import Path

from autograder.cli import ONE_THREAD
from benchmarks import classes, measure, same_checks
from benchmarks.measure import ASSIGNMENT, COURSE, Cost, Targets

CLASS = 200
_ROUNDS = 5
_PASSES = 8  # of the floor over the class, so that it lasts as long as what it is compared with
_FLOOR = """
import pathlib, sys, time
def grade(path):
    exec(path.read_text(), names := {{}})
    {calls}
paths = sorted(pathlib.Path(sys.argv[1]).iterdir())
grade(paths[0])
cpu, wall = time.process_time(), time.perf_counter()
for path in paths * {passes}:
    grade(path)
print(time.process_time() - cpu, time.perf_counter() - wall)
"""


def run(scratch: Path, targets: Targets) -> None:
    """Each figure is measured turn about with its yardstick, since the machine's speed drifts."""
    folder, lone = classes.write(scratch, CLASS), classes.write(scratch, 1)
    pairs = [(classes.grade(folder), _floor(scratch / f"floor{i}", folder)) for i in range(_ROUNDS)]
    ours, floor = (measure.typical(list(costs)) for costs in zip(*pairs, strict=True))
    pairs = [
        (classes.grade(lone), _pytest(scratch / f"pytest{i}", next(lone.iterdir())))
        for i in range(2 * _ROUNDS)
    ]
    one, pytest = (measure.typical(list(costs)) for costs in zip(*pairs, strict=True))
    measure.show(f"mlcourse grade, class of {CLASS}", ours := ours.per(CLASS))
    measure.show("the floor: direct calls in a warm process", floor)
    measure.show("mlcourse grade, one submission", one)
    measure.show("a fresh pytest", pytest)
    targets.at_most("CPU a submission, against the floor", ours.cpu / floor.cpu, 4.5)
    targets.at_most("CPU for one submission, against pytest", one.cpu / pytest.cpu, 2)
    targets.at_most("the wait for one submission, against pytest", one.wall / pytest.wall, 2)


def _pytest(folder: Path, file: Path) -> Cost:
    """Both test files, with the submission as the module beside them."""
    for part in (ASSIGNMENT.folder, ASSIGNMENT.staff_folder, COURSE.shared):
        shutil.copytree(part, folder / part.relative_to(COURSE.root))
    shutil.copy(COURSE.seed_file, folder / "solutions")
    copy = type(ASSIGNMENT)(folder, ASSIGNMENT.name)
    for place in (copy.stub, copy.reference):
        shutil.copy(file, place)
    env = ONE_THREAD | {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    words = ["-q", "-p", "autograder.plugin", copy.visible_tests, copy.hidden_tests]
    measure.run(sys.executable, "-m", "pytest", *words, cwd=folder, env=env)  # writes bytecode
    return measure.run(sys.executable, "-m", "pytest", *words, cwd=folder, env=env)


def _floor(folder: Path, submissions: Path) -> Cost:
    same_checks.write(folder)
    calls = "; ".join(same_checks.call(test, "names") for test in same_checks.tests())
    script = _FLOOR.format(calls=calls, passes=_PASSES)
    done = measure.run(sys.executable, "-c", script, submissions, cwd=folder, env=ONE_THREAD)
    cpu, wall = map(float, re.split(r"\s+", done.output.strip()))
    return Cost(cpu, wall, done.memory).per(CLASS * _PASSES)
