"""A typed formula as an objective."""

from functools import reduce
from operator import or_

import numpy as np

from gd_core.arrays import Array, Flags, length, quiet
from gd_core.errors import InputError
from gd_core.formula.operations import fading_parts
from gd_core.formula.printing import Compiled, X, Y, compile_numpy, compile_second_derivatives, tidy, to_latex
from gd_core.formula.terms import interpret
from gd_core.lazy import lazy
from gd_core.objective import Objective


def _any_holds(tests: list[Compiled], w: Array) -> Flags:
    return reduce(or_, (test.run(w[..., 0], w[..., 1])[0] for test in tests)) if tests else np.False_


class Function(Objective):
    """f(x, y), written as a student would: `Function("-x² - y²")`. Points have shape (..., 2)."""

    size = 2
    symbol = "f"

    def __init__(self, text: str) -> None:
        if not isinstance(text, str):
            raise InputError('A formula is text, such as "x^2 + y^2".')
        term, guards, self.smooth = interpret(text)
        self.text, self._expr = text, term.expr
        #: The formula as it was understood.
        self.latex = term.latex
        #: Whether it may have poles, or places outside its domain.
        self.restricted = bool(guards)
        self.quadratic = term.degree <= 2 and not guards
        self.of_x_alone: bool = term.expr.has(X) and not term.expr.has(Y)
        try:
            self._slopes = [tidy(term.expr.diff(variable)) for variable in (X, Y)]
        except InputError:
            raise InputError(
                "The gradient of this formula holds a number too large or too small for a computer."
            ) from None
        #: Whether it is a function of x plus a function of y.
        self.additive: bool = not self._slopes[0].has(Y)
        #: For x and for y, whether it makes any difference.
        self.varies = np.array([slope != 0 for slope in self._slopes])
        self.value_code = compile_numpy([term.expr])
        self.gradient_code = compile_numpy(self._slopes)
        self._guards = [compile_numpy(exprs, test) for test, exprs in dict.fromkeys(guards)]
        code = "".join(self.gradient_code.lines)
        self._operations = 4 + sum(code.count(sign) for sign in "+-*/") + 6 * code.count("np.")

    def __repr__(self) -> str:
        return f"Function({self.text!r})"

    @lazy
    def gradient_latex(self) -> tuple[str, ...]:
        return tuple(to_latex(slope) for slope in self._slopes)

    def outside_domain(self, w: Array) -> Flags:
        """Where the formula means nothing, as opposed to where it merely overflows."""
        with quiet():
            return _any_holds(self._guards, w)

    @lazy
    def _fading(self) -> list[Compiled]:
        return [compile_numpy([argument], test) for test, argument in fading_parts(self._expr)]

    def faded(self, w: Array) -> Flags:
        """Where some part of the formula, such as e^−x², has a slope too faint to show beside the others."""
        with quiet():
            return _any_holds(self._fading, w)

    def evaluate(self, w: Array) -> Array:
        values = np.empty_like(w[..., 0])
        values[...] = self.value_code.run(w[..., 0], w[..., 1])[0]
        if self._guards:
            np.copyto(values, np.nan, where=_any_holds(self._guards, w))
        return values

    def differentiate(self, w: Array) -> tuple[None, Array]:
        if w.ndim == 1:
            try:  # Python's own floats are far quicker than arrays, but raise where numpy gives inf
                return None, np.array(self.gradient_code.run(*w.tolist()), dtype=float)
            except ArithmeticError:
                pass
        gradient = np.empty_like(w)
        source, target = w.T, gradient.T
        target[0], target[1] = self.gradient_code.run(source[0], source[1])
        return None, gradient

    @lazy
    def _hessian_code(self) -> Compiled:
        return compile_second_derivatives(self._slopes)

    def hessian(self, w: Array, reach: Array | float = 1.0) -> Array:
        """Exact, except where that gives 0·∞: there, differences over a distance small beside `reach`."""
        w = self._weights(w)
        hessian = np.empty((*w.shape, 2))
        with quiet():
            xx, xy, yy = self._hessian_code.run(w[..., 0], w[..., 1])
            hessian[..., 0, 0], hessian[..., 0, 1], hessian[..., 1, 0], hessian[..., 1, 1] = xx, xy, xy, yy
            if np.isfinite(hessian).all():
                return hessian
            h = (1e-6 * reach + 1e-9 * length(w))[..., None, None]
            ahead, behind = (self.gradient(w[..., None, :] + side * h * np.eye(2)) for side in (1, -1))
            slopes = (ahead - behind) / (2 * h)
            return np.where(np.isfinite(hessian), hessian, (slopes + slopes.swapaxes(-1, -2)) / 2)

    def work(self, lanes: int) -> float:
        return self._operations * (1e-7 if lanes == 1 else 4e-7 + 2e-9 * lanes)
