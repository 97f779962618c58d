"""Read an answer, or a student's id, as people type it."""

import inspect
import math
import numbers
import re
import unicodedata
from typing import Any

from autograder.course.settings import Kind, Question
from autograder.wording import listed, whole

MOST_CHARACTERS = 50_000  # of a written answer
_MOST_ID = 200

# The letters chosen, or "TRUE" or "FALSE"; a number; or a written text.
Answer = frozenset[str] | float | str

_TRUTH = {"TRUE": ("true", "t", "yes", "y"), "FALSE": ("false", "f", "no", "n")}
_DECIMAL = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"


class NotUnderstood(ValueError):
    """Says how to write the answer. It never depends on which answer is right."""


def read(question: Question, value: Any) -> Answer | None:
    """Return what a variable's value means as an answer, or None if it is left blank."""
    value = _plain(value)
    if value is None or value is ... or (isinstance(value, str) and not value.strip(" .…\t\r\n")):
        return None
    if question.kind is Kind.NUMBER:
        return _number(value)
    if question.kind is Kind.CHOICE:
        return _choice(question, value) if question.options else _truth(value)
    if isinstance(value, list | tuple) and all(isinstance(part, str) for part in value):
        value = "\n".join(value)
    if not isinstance(value, str | int | float):
        raise NotUnderstood('Write your answer as text, between """ and """.')
    if len(text := _text(str(value))) > MOST_CHARACTERS:
        raise NotUnderstood(f"Shorten your answer to {MOST_CHARACTERS:,} characters.")
    return text or None


def written(answer: Answer) -> str:
    """Return an answer in one standard spelling, which `read` reads back."""
    if isinstance(answer, frozenset):
        return ", ".join(sorted(each.capitalize() for each in answer)) or "none"
    return answer if isinstance(answer, str) else repr(answer).removesuffix(".0")


def form(question: Question) -> str:
    """Say what an answer to a question looks like."""
    if question.kind is not Kind.CHOICE:
        return "a number" if question.kind is Kind.NUMBER else "text, in triple quotes"
    if not question.options:
        return "True or False"
    letters = f"from A to {max(question.lettered)}, in quotes"
    return f"every right letter {letters}" if question.several else f"one letter {letters}"


def student_id(value: Any) -> str:
    """Return an id in one spelling, whatever its spaces, case or leading zeros; "" if none."""
    value = _plain(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is int and 0 < value < 10**_MOST_ID:
        value = str(value)
    if not isinstance(value, str):
        return ""
    text = "".join(c for c in _folded(value[:_MOST_ID]) if c.isprintable() and c != " ")
    return (text.lstrip("0") if text.isdigit() else text) if re.search(r"[^\W_]", text) else ""


def _plain(value: Any) -> Any:
    """Return NumPy's scalars and arrays as Python's."""
    value = value.tolist() if hasattr(type(value), "tolist") else value
    return math.inf if isinstance(value, int) and value.bit_length() > 1000 else value


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _text(text: str) -> str:
    """Undo what Python did to LaTeX in a string that is not raw, and the code's indentation."""
    for character, letter in zip("\a\b\f\v", "abfv", strict=True):
        text = text.replace(character, f"\\{letter}")
    text = re.sub(r"\t(?=heta|au\b|imes|ext|op\b|ilde|anh?\b|o\b|frac)", r"\\t", text)
    text = re.sub(r"\r(?=ho\b|ight|angle|Vert|vert|floor|ceil)", r"\\r", text)
    text = re.sub(r"\n(?=abla|eq\b)", r"\\n", text)
    return whole(inspect.cleandoc(text).strip())


def _truth(value: Any) -> frozenset[str]:
    if isinstance(value, list | tuple) and len(value) == 1:
        value = value[0]
    word = _folded(str(value)).strip("().! ") if isinstance(value, str | bool) else ""
    for truth, spellings in _TRUTH.items():
        if word in spellings:
            return frozenset([truth])
    raise NotUnderstood("Answer True or False.")


def _choice(question: Question, value: Any) -> frozenset[str]:
    parts = value if isinstance(value, list | tuple | set | frozenset) else [value]
    chosen = frozenset(letter for part in parts for letter in _letters(question, _plain(part)))
    if len(chosen) > 1 and not question.several:
        raise NotUnderstood(f"Choose one option only, not {listed(sorted(chosen))}.")
    if not chosen and not question.several:
        raise NotUnderstood(f"Give {form(question)}.")
    return chosen


def _letters(question: Question, value: Any) -> set[str]:
    options = {
        letter.lower(): _folded(text).strip(". ") for letter, text in question.lettered.items()
    }
    # A bare number could be an option's text, or its place counted from 0 or from 1.
    text = _folded(str(value)).strip(". ") if isinstance(value, str | bool) else "?"
    if text in options:
        return {text.upper()}
    quoted = {
        letter.upper()
        for letter, option in options.items()
        if text == option or re.fullmatch(rf"\(?{letter}\s?[).:-] ?{re.escape(option)}", text)
    }
    if len(quoted) == 1:
        return quoted
    if text == "none":
        return set()
    bare = re.sub(r"\b(?:and|options?|answers?|choices?)\b|[\s,;&+.:()\[\]{}'\"‘’“”*`]", "", text)
    if not bare or not set(bare) <= options.keys():
        raise NotUnderstood(f"Give {form(question)}.")
    return set(bare.upper())


def _number(value: Any) -> float:
    while isinstance(value, list | tuple) and len(value) == 1:
        value = _plain(value[0])
    if isinstance(value, str):
        value = _typed_number(value[:1000])
    if isinstance(value, tuple):
        raise NotUnderstood("Give one number. Write its decimals after a point, and use no commas.")
    if isinstance(value, complex):
        value = None if value.imag else value.real
    if isinstance(value, bool) or not isinstance(value, numbers.Number):
        raise NotUnderstood("Give one number, in digits.")
    if not math.isfinite(number := float(value)):  # type: ignore[arg-type]
        raise NotUnderstood("Give a finite number, not nan or inf.")
    return number


def _typed_number(typed: str) -> float | None:
    typed = re.sub(r"[⁺⁻⁰¹²³⁴-⁹]+", r"^\g<0>", re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", "?", typed))
    text = _folded(typed).translate(str.maketrans("−–⁄", "--/", "$")).lstrip("≈~= ")
    text = re.sub(r"(?<=\d)[ _'’](?=\d{3}(?!\d))|(?<!\d) | (?!\d)", "", text)
    text = re.sub(r"(?<=[\d.])[x×*·]10(?:\^|\*\*)[({]?([-+]?\d+)[)}]?", r"e\1", text)
    text = re.sub(r"^([-+]?)10(?:\^|\*\*)[({]?([-+]?\d+)[)}]?$", r"\g<1>1e\2", text)
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        raise NotUnderstood(
            f"Write {text.replace(',', '')} or {text.replace(',', '.')}, with no comma."
        )
    thousands = re.fullmatch(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
    text = text.replace(",", "" if thousands else ".")
    found = re.fullmatch(rf"({_DECIMAL})(?:/({_DECIMAL})|(%))?\.?", text)
    divisor = found and (100 if found[3] else float(found[2] or 1))
    return float(found[1]) / divisor if found and divisor else None
