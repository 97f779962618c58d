"""Save a student's figure, and a picture of it next to the expected one."""

import io
from pathlib import Path

from autograder.course import Assignment

_DPI = 100
_BAND = 50  # pixels above each figure, for its label
_GAP = 30
_WIDE = 2  # figures of this aspect or more would be too small to read side by side


def folder_for(assignment: Assignment, out: Path) -> Path:
    """Return `out`, unless a handout's own figures are there and would be overwritten."""
    expected = {(a.folder / "figures").resolve() for a in assignment.course.assignments}
    return out / "yours" if out.resolve() in expected else out


def save(assignment: Assignment, name: str, png: bytes, folder: Path) -> Path:
    """Write `name.png` and, if there is an expected figure, the comparison. Return the last."""
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{name}.png"
    path.write_bytes(png)
    expected = assignment.folder / "figures" / path.name
    if expected.is_file():
        path = folder / f"{name}_compared.png"
        path.write_bytes(compared(png, expected.read_bytes()))
    return path


def compared(yours: bytes, expected: bytes) -> bytes:
    # Imported here, since `mlcourse --help` imports every command.
    from matplotlib.figure import Figure
    from matplotlib.image import imread

    images = [imread(io.BytesIO(png)) for png in (yours, expected)]
    height, width = (max(image.shape[axis] for image in images) for axis in (0, 1))
    right, up = (0, height + _BAND + _GAP) if width >= _WIDE * height else (width + _GAP, 0)
    size = (width + right, height + _BAND + up)
    figure = Figure(figsize=(size[0] / _DPI, size[1] / _DPI), dpi=_DPI)
    corners = [(0, up), (right, 0)]
    for image, label, (x, y) in zip(images, ["Yours", "Expected"], corners, strict=True):
        figure.figimage(image, x, y + height - len(image), origin="upper")
        place = ((x + 12) / size[0], (y + height + _BAND / 2) / size[1])
        figure.text(*place, label, size=18, weight="bold", va="center")
    figure.savefig(stream := io.BytesIO(), format="png", dpi=_DPI)
    return stream.getvalue()
