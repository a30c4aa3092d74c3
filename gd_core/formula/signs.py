"""Which parts of a formula are plainly above zero everywhere, so that dividing by them makes no pole."""

from gd_core.formula.operations import Expr, is_call
from gd_core.formula.printing import PI, E


def is_positive(expr: Expr) -> bool:
    if expr.is_Number:
        return bool(expr > 0)
    if expr.is_Add:
        return all(map(_is_never_negative, expr.args)) and any(map(is_positive, expr.args))
    if expr.is_Mul:
        return all(map(is_positive, expr.args))
    if expr.is_Pow or is_call(expr, "sqrt", "pow"):
        return is_positive(expr.args[0])
    return expr in (PI, E) or is_call(expr, "exp", "cosh", "sigmoid")


def _is_never_negative(expr: Expr) -> bool:
    if expr.is_Add or expr.is_Mul:
        return all(map(_is_never_negative, expr.args))
    return (expr.is_Pow and bool(expr.exp.is_even)) or is_call(expr, "abs", "relu", "sqrt") or is_positive(expr)
