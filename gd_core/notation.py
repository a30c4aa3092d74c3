"""Numbers as a student reads them, in plain text and in LaTeX."""

import math
from collections.abc import Iterable

_RESPELLINGS = {"-0 ": "0 ", "e+0": "e", "e+": "e", "e-0": "e-", "-": "−", "inf": "∞", "nan": "undefined"}


def numbers(values: Iterable[float], digits: int = 4) -> list[str]:
    """Rounded, except that a number under a million keeps all its whole digits instead of taking an exponent."""
    values, form, large = tuple(values), f"%.{digits}g ", 10**digits - 0.5
    if "e+0" in (text := form * len(values) % values):
        text = "".join(["%.0f " if large <= abs(value) < 1e6 else form for value in values]) % values
    for old, new in _RESPELLINGS.items():
        text = text.replace(old, new)
    return text.split()


def number(value: float, digits: int = 4) -> str:
    return numbers([value], digits)[0]


def exact(value: float) -> str:
    """The shortest text that reads back as the same float."""
    return repr(float(value) + 0.0).removesuffix(".0")


def point(values: Iterable[float], digits: int = 4) -> str:
    return "(" + ", ".join(numbers(values, digits)) + ")"


def tex(value: float, digits: int = 6) -> str:
    if math.isnan(value):
        return r"\text{undefined}"
    mantissa, _, exponent = number(value, digits).replace("−", "-").partition("e")
    return rf"{mantissa} \times 10^{{{exponent}}}" if exponent else mantissa.replace("∞", r"\infty")


def tex_factor(value: float, digits: int = 6) -> str:
    """A number that is safe to put after a sign or under a power."""
    text = tex(value, digits)
    return f"({text})" if value < 0 or "times" in text else text


def tex_column(entries: Iterable[str]) -> str:
    return r"\begin{bmatrix}" + r" \\ ".join(entries) + r"\end{bmatrix}"


def subscript(index: int) -> str:
    return str(index).translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉"))


def rounded(value: float, digits: int = 2) -> float:
    return float(f"{value:.{digits}g}")
