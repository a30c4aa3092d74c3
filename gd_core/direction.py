"""Why the gradient's direction is the steepest: ΔF for a stride Δ turned through every angle."""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Array, Flags, length, quiet, rounding_of, unit
from gd_core.errors import InputError
from gd_core.notation import point
from gd_core.objective import Objective


@dataclass(frozen=True, eq=False)
class Turn:
    value: float
    gradient: Array
    #: Where θ = 0 points: along ∇F, or along the x axis where ∇F = 0.
    heading: Array
    #: Of shape (strides, angles, 2), and the changes of shape (strides, angles).
    tips: Array
    predicted: Array
    actual: Array
    #: The value or the slope jumps at this very point, so that it has no tangent plane.
    corner: bool

    @property
    def contrary(self) -> Flags:
        """Which strides are so long that F moves the other way than predicted."""
        with quiet():
            return self.actual * np.sign(self.predicted) < -rounding_of(self.value)


def _is_corner(function: Objective, at: Array, moves: Array) -> bool:
    """Where all is smooth, a hundred times closer in the value and the slope change far less."""
    rings = at + np.array([1.0, 0.01])[:, None, None] * moves
    for measure in (function.value, function.gradient):
        here = measure(at)
        far, near = np.fmax(np.abs(measure(rings) - here), 0).reshape(2, -1).max(axis=1)
        if near > 0.9 * far + 1e-9 * np.abs(here).max():
            return True
    return False


def turn(function: Objective, at: Array, strides: Array, degrees: Array) -> Turn:
    """θ runs anticlockwise from ∇F. The prediction is ‖∇F‖ ‖Δ‖ cos θ."""
    value, gradient = float(function.value(at)), function.gradient(at)
    if not np.isfinite([value, *gradient]).all():
        raise InputError(f"f or its gradient has no finite value at {point(at)}. Choose another point.")
    heading = unit(gradient) if gradient.any() else np.array([1.0, 0.0])
    # Rounded, so that a right angle predicts exactly no change.
    cos, sin = np.cos(np.radians(degrees)).round(15), np.sin(np.radians(degrees)).round(15)
    directions = cos[:, None] * heading + sin[:, None] * np.array([-heading[1], heading[0]])
    tips = at + strides[:, None, None] * directions
    with quiet():
        predicted = length(gradient) * strides[:, None] * cos
        reach = 1e-8 * max(strides.max(), length(at))
        corner = not getattr(function, "smooth", True) and _is_corner(function, at, reach * directions)
        return Turn(value, gradient, heading, tips, predicted, function.value(tips) - value, corner)
