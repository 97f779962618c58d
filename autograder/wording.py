"""Words and numbers that every report writes the same way."""

from collections.abc import Sequence
from datetime import datetime

UNGRADED = (
    "This work has no grade yet, because it could not be graded automatically. "
    "That is not a zero: your instructor needs to look at it."
)


def number(value: float) -> str:
    """Write points with at most two decimals: 7, 7.5, 7.33."""
    return f"{round(value, 2) + 0.0:.2f}".rstrip("0").rstrip(".")


def signed(value: float) -> str:
    return ("+" if value > 0 else "") + number(value)


def count(amount: float, noun: str) -> str:
    return f"{number(amount)} {noun}{'' if amount == 1 else 's'}"


def moment(time: datetime) -> str:
    return f"{time.day} {time:%B %Y, %H:%M %Z}".strip()


def sentence(text: str) -> str:
    """End a note with a full stop, and start it with a capital unless it starts with code."""
    first = text.partition(" ")[0]
    text = text[:1].upper() + text[1:] if first.isalpha() else text
    return text if text.endswith((".", "?", "!", "…")) else f"{text}."


def listed(words: Sequence[str], most: int | None = None) -> str:
    """Write "a, b and c". Of more than `most`, the last place says how many are left out."""
    if most and len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def whole(text: str) -> str:
    """Replace each half of a surrogate pair, which Python can hold and no file or pipe can."""
    return text.encode(errors="replace").decode()
