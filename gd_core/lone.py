"""Quicker forms of a small problem for a run of one lane, where the whole cost is numpy's overhead on each call.

The loop and the update rules are the same. The values are left for the record to work out, a block at a time.
"""

from typing import Any

import numpy as np

from gd_core.arrays import Array
from gd_core.formula import Function
from gd_core.loop import Recipe, Sloped
from gd_core.objective import Objective
from gd_core.optimizers import Momentum, Nesterov, Plain
from gd_core.regression import Regression

#: Beyond this many scores, a second pass for the values costs more than it saves.
_MOST_SCORES = 2_000

#: These only add and scale, so they treat x + iy as they would treat (x, y).
_LINEAR_RULES = (Plain, Momentum, Nesterov)


class _OnComplexNumbers:
    def __init__(self, function: Function) -> None:
        self._function, self._slopes = function, function.gradient_code.run

    def differentiate(self, w: Any) -> tuple[None, Any]:
        try:
            return None, complex(*self._slopes(w.real, w.imag))
        except ArithmeticError:  # Python's own floats raise where numpy's give inf
            return None, complex(*self._function.gradient_code.at(w.real, w.imag))


class _GradientOnly:
    """c Σ_j (prediction_j − y_j) x_j, without the loss."""

    def __init__(self, model: Regression) -> None:
        self._columns, targets = model.data()
        self._link, self._rows = model.link, model.error_factor * model.scale * self._columns.T
        self._shape = model.matrix(np.empty(model.size)).shape if model.outputs > 1 else None
        self._targets, self._penalty = targets if self._shape else targets[0], model.penalty if model.l2 else None

    def differentiate(self, w: Array) -> tuple[None, Array]:
        errors = self._link((w.reshape(self._shape) if self._shape else w).dot(self._columns)) - self._targets
        gradient = errors.dot(self._rows)
        gradient = gradient.ravel() if self._shape else gradient
        return None, gradient if self._penalty is None else gradient + self._penalty * w


def lone_form(
    objective: Objective, start: Array, rate: float, recipe: Recipe, in_arrays: bool = False
) -> tuple[Sloped, Any, Any]:
    """What the loop should descend, from where and at what rate."""
    if recipe.batch_size or recipe.schedule.evaluations > 1:
        return objective, start, rate
    if type(objective) is Function and type(recipe.optimizer) in _LINEAR_RULES and not in_arrays:
        return _OnComplexNumbers(objective), complex(*start), rate
    if isinstance(objective, Regression) and objective.has_usual_loss and objective.data()[1].size <= _MOST_SCORES:
        return _GradientOnly(objective), start, np.array(rate)
    return objective, start, np.array(rate)
