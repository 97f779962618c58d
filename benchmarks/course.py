"""Every assignment: one correct submission, start-up included, and its experiment."""

import sys
import zipfile
from pathlib import Path

import click

from benchmarks import measure
from benchmarks.measure import COURSE, MLCOURSE, Targets

# It takes all the memory that it is allowed, and holds it while it waits to be measured.
_GREEDY = """
import time, numpy
HELD = []
try:
    while True:
        HELD.append(numpy.ones(2**20))
except MemoryError:
    del HELD[-8:]
time.sleep(0.5)
"""


def run(scratch: Path, targets: Targets) -> None:
    click.echo(f"     {'':<24} grade, CPU   demo, wall   Gradescope bundle, greedy")
    costs = []
    for assignment in COURSE.assignments:
        name, right, folder = assignment.name, assignment.reference, scratch / assignment.name
        (submission := folder / "submission").mkdir(parents=True)
        (file := submission / right.name).write_bytes(right.read_bytes())
        grades = [measure.run(MLCOURSE, "grade", name, file, "--out", folder / n) for n in "abc"]
        demo = measure.run(MLCOURSE, "demo", name, "--file", file, "--out", folder / "figures")

        measure.run(MLCOURSE, "export", "gradescope", name, "--out", folder / "ag.zip")
        with zipfile.ZipFile(folder / "ag.zip") as bundle:
            bundle.extractall(folder / "source")
        (folder / "results").mkdir()
        file.write_bytes(right.read_bytes() + _GREEDY.encode())
        hosted = measure.run(sys.executable, "-m", "autograder.exports.hosted", folder,
                             cwd=folder / "source")  # fmt: skip
        cpu = measure.typical(grades).cpu
        costs.append((cpu, demo.wall, hosted.memory))
        click.echo(f"     {name:<24} {cpu:8.2f} s {demo.wall:10.1f} s {hosted.memory:8.0f} MB")
    cpu, wall, memory = map(max, zip(*costs, strict=True))
    targets.at_most("the most CPU for a correct submission", cpu, 1.5, " s")
    targets.at_most("the longest experiment", wall, 20, " s")
    targets.at_most("the most memory in a Gradescope bundle", memory, 768, " MB")
