"""`python -m benchmarks [PART...]`: measure speed and memory. Run it on a quiet Linux machine."""

import os
import platform
import sys
import tempfile
from pathlib import Path

import click

from benchmarks import course, peers, scale, student
from benchmarks.measure import Targets

PARTS = {"peers": peers, "student": student, "scale": scale, "course": course}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    if sys.platform != "linux":
        raise click.ClickException("The benchmark measures confined grading, which needs Linux.")
    cores = len(os.sched_getaffinity(0))
    click.echo(f"{platform.machine()}, {cores} cores, Python {platform.python_version()}")
    targets = Targets()
    for name in parts or PARTS:
        click.echo(f"\n{PARTS[name].__doc__}")
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[name].run(Path(scratch), targets)
    sys.exit(bool(targets.missed))


main()
