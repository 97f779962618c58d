"""How long a student waits: for `check`, beside `otter check`, and for `--watch` after a save."""

import shutil
import signal
import subprocess
import time
from pathlib import Path
from statistics import median

import click

from benchmarks import measure, peers, same_checks
from benchmarks.measure import ASSIGNMENT, MLCOURSE, Targets

_REPEATS = 9


def run(scratch: Path, targets: Targets) -> None:
    measure.run(MLCOURSE, "release", ASSIGNMENT.name, "--out", home := scratch / "release")
    work = home / "assignments" / ASSIGNMENT.name / ASSIGNMENT.filename
    shutil.copy(ASSIGNMENT.reference, work)
    same_checks.write_for_otter(native := scratch / "otter", hidden=False)
    shutil.copy(work, native)
    otter, ours, theirs = peers.program("otter"), [], []
    for _ in range(_REPEATS):
        ours.append(measure.run(MLCOURSE, "check", "02", cwd=home))
        theirs.append(measure.run(otter, "check", work.name, cwd=native))
    if "All tests passed" not in theirs[-1].output:
        raise click.ClickException(f"otter check failed:\n{theirs[-1].output}")
    check, other = measure.typical(ours), measure.typical(theirs)
    measure.show("mlcourse check 02", check)
    measure.show("otter check", other)
    targets.at_most("check against otter check", check.wall / other.wall, 0.25)
    waits = _watch(home, work)
    click.echo(f"     from a save to the result: median {median(waits):.2f} s")
    targets.at_most(f"the slowest of {len(waits)} saves", max(waits), 0.4, " s")


def _watch(home: Path, work: Path) -> list[float]:
    right = work.read_text(encoding="utf-8")
    wrong = right.replace("2 / len(y) * X.T", "2 * X.T")
    command = [str(MLCOURSE), "check", "02", "--watch"]
    with subprocess.Popen(command, cwd=home, stdout=subprocess.PIPE, encoding="utf-8") as watch:

        def screen() -> str:
            lines = []
            for line in watch.stdout or ():
                if "Watching." in line:
                    break
                lines.append(line)
            return "".join(lines)

        screen()
        waits = []
        for i, (text, words) in enumerate([(wrong, "4 of 5"), (right, "5 of 5")] * _REPEATS):
            time.sleep(0.3 + 0.013 * i)  # out of step with the watcher's own polling
            started = time.perf_counter()
            work.write_text(text, encoding="utf-8")
            if words not in screen():
                raise click.ClickException("--watch showed the wrong result.")
            waits.append(time.perf_counter() - started)
        watch.send_signal(signal.SIGINT)
    return waits
