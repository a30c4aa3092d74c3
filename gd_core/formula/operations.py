"""The functions that a formula may call, each beside its derivative.

They are opaque to sympy on purpose. Its own exp and log would turn exp(ln x) into x, which has
another domain, and its reasoning about nested real functions can take minutes.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import sympy

Expr = Any

POWER_LATEX = "#0^{#1}"


@dataclass(frozen=True)
class Operation:
    code: str
    latex: str
    #: The partial derivative by each argument.
    slopes: Callable[..., tuple[Expr, ...]]
    #: numpy code that is true where the arguments are outside the domain.
    outside: str = ""
    smooth: bool = True
    arity: int = 1
    #: numpy code that is true where the slope has faded so far that a sum would lose it.
    faded: str = ""


def call(name: str, *arguments: Expr) -> Expr:
    return _CLASSES[name](*arguments)


def is_call(expr: Expr, *names: str) -> bool:
    return any(type(expr) is _CLASSES[name] for name in names)


def fading_parts(expr: Expr) -> list[tuple[str, Expr]]:
    """Each call whose slope can fade: the test of that, and its argument."""
    tests = {_CLASSES[name]: operation.faded for name, operation in OPERATIONS.items() if operation.faded}
    return [(tests[type(part)], part.args[0]) for part in expr.atoms(*tests) if part.args[0].free_symbols]


def _named(name: str, code: str, slope: Callable[[Expr], Expr], outside: str = "") -> Operation:
    return Operation(f"np.{code}(#0)", rf"\{name}\left(#0\right)", lambda u: (slope(u),), outside)


def _reciprocal(name: str, of: str, slope: Callable[[Expr], Expr]) -> Operation:
    latex = rf"\{name}\left(#0\right)"
    return Operation(f"(1 / np.{of}(#0))", latex, lambda u: (slope(u),), f"np.{of}(#0) == 0")


def _upright(name: str) -> str:
    return rf"\mathop{{\mathrm{{{name}}}}}\left(#0\right)"


def _odd_root(code: str, derivative: str) -> Operation:
    """A power p/q with q odd, which is real for a negative base too. Differentiating flips p's parity."""
    return Operation(
        code, POWER_LATEX, lambda u, v: (v * call(derivative, u, v - 1), 0), "(#0 == 0) & (#1 < 0)", False, 2
    )


def _extreme(name: str, code: str, side: int) -> Operation:
    return Operation(
        f"np.{code}(#0, #1)",
        rf"\{name}\left(#0, #1\right)",
        lambda u, v: ((1 + side * call("sign", u - v)) / 2, (1 - side * call("sign", u - v)) / 2),
        smooth=False,
        arity=2,
    )


OPERATIONS = {
    "sin": _named("sin", "sin", lambda u: call("cos", u)),
    "cos": _named("cos", "cos", lambda u: -call("sin", u)),
    "tan": _named("tan", "tan", lambda u: 1 + call("tan", u) ** 2, "np.cos(#0) == 0"),
    "sec": _reciprocal("sec", "cos", lambda u: call("sec", u) * call("tan", u)),
    "csc": _reciprocal("csc", "sin", lambda u: -call("csc", u) * call("cot", u)),
    "cot": _reciprocal("cot", "tan", lambda u: -1 - call("cot", u) ** 2),
    "asin": _named("arcsin", "arcsin", lambda u: 1 / call("sqrt", 1 - u**2), "abs(#0) > 1"),
    "acos": _named("arccos", "arccos", lambda u: -1 / call("sqrt", 1 - u**2), "abs(#0) > 1"),
    "atan": _named("arctan", "arctan", lambda u: 1 / (1 + u**2)),
    "sinh": _named("sinh", "sinh", lambda u: call("cosh", u)),
    "cosh": _named("cosh", "cosh", lambda u: call("sinh", u)),
    "tanh": replace(_named("tanh", "tanh", lambda u: call("cosh", u) ** -2), faded="abs(#0) > 14"),
    "ln": _named("ln", "log", lambda u: 1 / u, "#0 <= 0"),
    "log10": _named("log_{10}", "log10", lambda u: 1 / (u * call("ln", 10)), "#0 <= 0"),
    "log2": _named("log_2", "log2", lambda u: 1 / (u * call("ln", 2)), "#0 <= 0"),
    "exp": Operation("np.exp(#0)", "e^{#0}", lambda u: (call("exp", u),), faded="#0 < -28"),
    "sqrt": Operation("np.sqrt(#0)", r"\sqrt{#0}", lambda u: (1 / (2 * call("sqrt", u)),), "#0 < 0", False),
    "cbrt": Operation("np.cbrt(#0)", r"\sqrt[3]{#0}", lambda u: (call("cbrt", u) ** -2 / 3,), smooth=False),
    "abs": Operation("np.abs(#0)", r"\left|#0\right|", lambda u: (call("sign", u),), smooth=False),
    "sign": Operation("np.sign(#0)", _upright("sign"), lambda u: (0,), smooth=False),
    "relu": Operation("np.maximum(#0, 0.0)", _upright("relu"), lambda u: ((1 + call("sign", u)) / 2,), smooth=False),
    "sigmoid": Operation(
        "np.exp(-np.logaddexp(0, -(#0)))",
        _upright("sigmoid"),
        lambda u: (call("sigmoid", u) * call("sigmoid", -u),),
        faded="abs(#0) > 28",
    ),
    "max": _extreme("max", "maximum", 1),
    "min": _extreme("min", "minimum", -1),
    "pow": Operation(
        "np.float_power(#0, #1)",
        POWER_LATEX,
        lambda u, v: (v * call("pow", u, v - 1), call("pow", u, v) * call("ln", u)),
        "(#0 < 0) & (#1 % 1 != 0) | (#0 == 0) & (#1 < 0)",
        smooth=False,
        arity=2,
    ),
}

#: The names that can be typed, and the operation that each means.
NAMES = {name: name for name in OPERATIONS} | {
    "log": "ln",
    "arcsin": "asin",
    "arccos": "acos",
    "arctan": "atan",
    "cosec": "csc",
    "sgn": "sign",
    "σ": "sigmoid",
    "sigma": "sigmoid",
    "power": "pow",
    "maximum": "max",
    "minimum": "min",
}

OPERATIONS["even_power"] = _odd_root("np.float_power(np.abs(#0), #1)", "odd_power")
OPERATIONS["odd_power"] = _odd_root("np.copysign(np.float_power(np.abs(#0), #1), #0)", "even_power")


def fill(template: str, arguments: list[str]) -> str:
    for position, argument in enumerate(arguments):
        template = template.replace(f"#{position}", argument)
    return template


def _opaque(name: str, operation: Operation) -> Any:
    def fdiff(self: Expr, position: int = 1) -> Expr:
        return sympy.S(operation.slopes(*self.args)[position - 1])

    def latex(self: Expr, printer: Any, exp: str | None = None) -> str:
        arguments = [printer._print(argument) for argument in self.args]
        if operation.latex == POWER_LATEX and not (self.args[0].is_Symbol or arguments[0].isdigit()):
            arguments[0] = rf"\left({arguments[0]}\right)"
        text = fill(operation.latex, arguments)
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"

    def code(self: Expr, printer: Any) -> str:
        return fill(operation.code, [printer._print(argument) for argument in self.args])

    return type(f"Opaque_{name}", (sympy.Function,), {"fdiff": fdiff, "_latex": latex, "_numpycode": code})


_CLASSES = {name: _opaque(name, operation) for name, operation in OPERATIONS.items()}
