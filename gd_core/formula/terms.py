"""Parse tree to meaning. Each rule gives the expression and how it is typeset, in the order typed."""

import math
import re
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

import sympy
from lark import Token, Transformer, Tree, v_args
from lark.exceptions import VisitError

from gd_core.errors import InputError
from gd_core.formula.grammar import MAX_DEPTH, MAX_LENGTH, Misreading, parse
from gd_core.formula.operations import NAMES, OPERATIONS, Expr, call, fill
from gd_core.formula.printing import PI, E, X, Y, compile_numpy, tidy
from gd_core.formula.signs import is_positive
from gd_core.formula.spelling import respell
from gd_core.notation import tex

MAX_EXPONENT = 1000
MAX_FACTORS = 20

SUM, NEGATIVE, PRODUCT, POWER, ATOM = range(5)

#: These have no corner and no edge while their first argument is above zero, even if it underflows.
_REGULAR_ABOVE_ZERO = {"ln", "log2", "log10", "sqrt", "cbrt", "pow", "odd_power", "even_power"}

#: numpy code that is true outside the domain, and the expressions to put into it.
Guard = tuple[str, tuple[Expr, ...]]


@dataclass(frozen=True)
class Term:
    expr: Expr
    latex: str
    binding: int = ATOM
    #: As a polynomial in x and y; infinite when it is none.
    degree: float = 0
    depth: int = 0

    def within(self, binding: int) -> str:
        return self.latex if self.binding >= binding else rf"\left({self.latex}\right)"

    def constant(self) -> float:
        return float(compile_numpy([self.expr]).at(0.0, 0.0)[0])


def _combined(expr: Expr, latex: str, binding: int, degree: float, *parts: Term, nests: bool) -> Term:
    depth = max(part.depth for part in parts) + nests
    if depth > MAX_DEPTH:
        raise InputError(f"the formula nests more than {MAX_DEPTH} powers, fractions or functions deep.")
    if expr.is_Mul and len(expr.args) > MAX_FACTORS:
        raise InputError(f"this multiplies more than {MAX_FACTORS} factors, so its gradient would fill pages.")
    term = Term(tidy(expr), latex, binding, degree, depth)
    if not term.expr.has(X, Y) and not term.expr.is_Number and not math.isfinite(term.constant()):
        raise InputError("this part is undefined, or too large for a computer's numbers.")
    return term


def _bare_name(token: Token) -> str:
    r"""sin, from np.sin, \sin or Sin."""
    return token.rpartition(".")[2].lstrip("\\").lower()


@v_args(inline=True)
class _Meaning(Transformer[Token, Term]):
    def __init__(self) -> None:
        super().__init__()
        self.guards: list[Guard] = []
        self.smooth = True

    def number(self, text: str) -> Term:
        value = float(text)
        if value == 0 and re.match(r"[0.]*[1-9]", text):
            raise InputError("this number is too small for a computer.")
        latex = tex(value, 15)
        return Term(tidy(sympy.Float(value)), latex, PRODUCT if "times" in latex else ATOM)

    def letter(self, token: Token) -> Term:
        symbol = {"x": X, "y": Y, "e": E}.get(_bare_name(token), PI)
        return Term(symbol, sympy.latex(symbol), degree=int(symbol in (X, Y)))

    def add(self, a: Term, b: Term) -> Term:
        return self._sum(a.expr + b.expr, "+", a, b)

    def subtract(self, a: Term, b: Term) -> Term:
        return self._sum(a.expr - b.expr, "-", a, b)

    def _sum(self, expr: Expr, sign: str, a: Term, b: Term) -> Term:
        latex = f"{a.latex} {sign} {b.within(PRODUCT)}"
        return _combined(expr, latex, SUM, max(a.degree, b.degree), a, b, nests=False)

    def negate(self, a: Term) -> Term:
        return replace(a, expr=-a.expr, latex=f"-{a.within(PRODUCT)}", binding=NEGATIVE)

    def multiply(self, a: Term, b: Term) -> Term:
        leads_with_minus = a.binding == NEGATIVE
        left, right = a.latex if leads_with_minus else a.within(PRODUCT), b.within(PRODUCT)
        gap = r" \cdot " if right[0].isdigit() or right.startswith(r"\frac") else r"\,"
        binding = NEGATIVE if leads_with_minus else PRODUCT
        return _combined(a.expr * b.expr, left + gap + right, binding, a.degree + b.degree, a, b, nests=False)

    beside = multiply

    def divide(self, a: Term, b: Term) -> Term:
        latex = rf"\frac{{{a.latex}}}{{{b.latex}}}"
        degree = math.inf if b.degree else a.degree
        return _combined(a.expr / self._divisor(b), latex, PRODUCT, degree, a, b, nests=bool(b.degree))

    def _divisor(self, term: Term) -> Expr:
        if term.expr.is_zero or (not term.expr.has(X, Y) and term.constant() == 0):
            raise InputError("this divides by zero.")
        if term.degree and not (is_positive(term.expr) or is_positive(-term.expr)):
            self.guards.append(("#0 == 0", (term.expr,)))
        return term.expr

    def power(self, base: Term, exponent: Term) -> Term:
        if base.expr == E:
            return replace(self._call("exp", exponent), binding=POWER)
        latex = f"{base.within(ATOM)}^{{{exponent.latex}}}"
        times = exponent.constant() if exponent.degree == 0 else math.nan
        if abs(times) > MAX_EXPONENT:
            raise InputError(f"this power's exponent is beyond the limit of {MAX_EXPONENT:,}.")
        if not times.is_integer():
            return replace(self._general_power(base, exponent), latex=latex)
        expr = (self._divisor(base) if times < 0 else base.expr) ** int(times)
        if any(abs(power.exp) > MAX_EXPONENT for power in expr.atoms(sympy.Pow)):
            raise InputError(f"these exponents multiply to more than the limit of {MAX_EXPONENT:,}.")
        degree = 0 if not (base.degree and times) else base.degree * times if times > 0 else math.inf
        return _combined(expr, latex, POWER, degree, base, exponent, nests=True)

    def _general_power(self, base: Term, exponent: Term) -> Term:
        if exponent.degree and not base.degree and base.constant() <= 0:
            raise InputError("a power whose exponent varies needs a base above zero.")
        if exponent.expr.is_Rational and exponent.expr.q % 2 and not exponent.expr.is_Integer:
            return self._call("odd_power" if exponent.expr.p % 2 else "even_power", base, exponent)
        return self._call("pow", base, exponent)

    def function(self, token: Token, exponent: Term | None = None) -> tuple[str, Term | None]:
        if (name := _bare_name(token)) not in NAMES:  # letters such as ı pass for i when case is ignored
            raise InputError(f"“{token}” is not a name that I know.")
        if exponent and exponent.constant() < 0:
            raise InputError(f"{name}⁻¹ can mean two things. Write 1/{name}(…), or name the inverse.")
        return NAMES[name], exponent

    def apply(self, function: tuple[str, Term | None], *arguments: Term) -> Term:
        name, exponent = function
        if name in ("max", "min") and len(arguments) > 2:
            arguments = reduce(lambda a, b: self._call(name, a, b), arguments[:-1]), arguments[-1]
        if len(arguments) != (arity := OPERATIONS[name].arity):
            needs = "one argument; write decimals with a point" if arity == 1 else "two arguments"
            raise InputError(f"{name} takes {needs}.")
        term = self.power(*arguments) if name == "pow" else self._call(name, *arguments)
        return self.power(term, exponent) if exponent else term

    def root(self, sign: Token, a: Term) -> Term:
        index = {"√": "2", "∛": "3", "∜": "4"}.get(str(sign)) or re.sub(r"\D", "", sign)
        if index in ("2", "3"):
            return self._call("sqrt" if index == "2" else "cbrt", a)
        term = self.power(a, self.divide(self.number("1"), self.number(index)))
        return replace(term, latex=rf"\sqrt[{index}]{{{a.latex}}}")

    def absolute(self, a: Term) -> Term:
        return self._call("abs", a)

    def _call(self, name: str, *arguments: Term) -> Term:
        operation, exprs = OPERATIONS[name], tuple(argument.expr for argument in arguments)
        varies = any(argument.degree for argument in arguments)
        if varies and not (name in _REGULAR_ABOVE_ZERO and is_positive(exprs[0])):
            self.smooth &= operation.smooth
            self.guards += [(operation.outside, exprs)] if operation.outside else []
        latex = fill(operation.latex, [argument.latex for argument in arguments])
        binding, degree = ATOM if name == "abs" else POWER, math.inf if varies else 0
        return _combined(call(name, *exprs), latex, binding, degree, *arguments, nests=True)


def interpret(typed: str) -> tuple[Term, list[Guard], bool]:
    """The formula's term, the guards of its domain, and whether it is free of corners."""
    if len(typed) > MAX_LENGTH:
        raise InputError(f"The formula has {len(typed):,} characters; the limit is {MAX_LENGTH}.")
    spelling = respell(typed)
    if not spelling.text.strip():
        raise InputError("The formula is empty. Type one in x and y, such as x^2 + y^2.")
    try:
        return _meaning_of(parse(spelling.text))
    except Misreading as error:
        raise InputError(f"At character {spelling.origins[error.position] + 1}: {error}") from None


def _meaning_of(tree: Tree[Token]) -> tuple[Term, list[Guard], bool]:
    meaning = _Meaning()
    results: dict[int, Any] = {}
    # Bottom-up without recursion: a long sum is a deep tree.
    for node in tree.iter_subtrees():
        shallow = Tree(node.data, [results.get(id(child), child) for child in node.children])
        try:
            results[id(node)] = meaning.transform(shallow)
        except VisitError as error:
            if isinstance(error.orig_exc, InputError):
                raise Misreading(node.meta.start_pos, str(error.orig_exc)) from None
            raise
    return results[id(tree)], meaning.guards, meaning.smooth
