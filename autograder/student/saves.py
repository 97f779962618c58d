"""Notice that files were saved.

A few files are polled, which also works on network drives and in containers, where the system's
notifications don't.
"""

import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

_POLL_SECONDS = 0.02
_POLLS_FOR_A_MISSING_FILE = 25

Stamps = dict[Path, tuple[int, int, int]]


def stamps(paths: Iterable[Path]) -> Stamps:
    found = {}
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            found[path] = (status.st_mtime_ns, status.st_size, status.st_ino)
    return found


def wait(look: Callable[[], Stamps], before: Stamps) -> None:
    """Return once `look()` differs from `before` and the editor has finished writing."""
    last, steady = before, 0
    while True:
        time.sleep(_POLL_SECONDS)
        now = look()
        last, steady = now, steady + 1 if now == last else 0
        # An editor may move a file away, or empty it, before it writes the new text.
        is_whole = all(path in now and now[path][1] for path in before if before[path][1])
        if now != before and steady >= (1 if is_whole else _POLLS_FOR_A_MISSING_FILE):
            return
