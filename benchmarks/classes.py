"""Made-up classes, graded by the `mlcourse` command."""

import csv
import tempfile
from pathlib import Path
from typing import Any

import click

from benchmarks import measure
from benchmarks.measure import ASSIGNMENT, MLCOURSE, Cost
from tools import made_up


def write(scratch: Path, count: int, **shares: Any) -> Path:
    folder = Path(tempfile.mkdtemp(dir=scratch)) / "class"
    return made_up.write(folder, made_up.submissions(ASSIGNMENT, count, **shares))


def command(folder: Path, out: Path) -> list[str]:
    return [str(MLCOURSE), "grade", ASSIGNMENT.name, str(folder), "--out", str(out)]


def grade(folder: Path, *, cores: int | None = None, out: Path | None = None) -> Cost:
    out = out or Path(tempfile.mkdtemp(dir=folder.parent))
    cost = measure.run(*command(folder, out), cores=cores)
    if len(rows(out)) != len(list(folder.iterdir())):
        raise click.ClickException(f"{out} lacks some of the class's grades.")
    return cost


def rows(out: Path) -> list[dict[str, str]]:
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
