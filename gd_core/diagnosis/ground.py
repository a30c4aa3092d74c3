"""A function as ground to be felt at many points at once.

Here x and y come first and the points last, in arrays of shape (2, ..., points). numpy is far quicker along a long
last axis than a short one, and a number for each point broadcasts as it is.
"""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Array, Flags, Indices
from gd_core.curvature import principal_axes
from gd_core.formula import Function


def inner(left: Array, right: Array) -> Array:
    return left[0] * right[0] + left[1] * right[1]


def norm(vectors: Array) -> Array:
    return np.hypot(vectors[0], vectors[1])


def direction(vectors: Array) -> Array:
    """Zero for a vector that has none."""
    directions = vectors / norm(vectors)
    directions[~np.isfinite(directions)] = 0
    return directions


@dataclass(frozen=True)
class Ground:
    """A function, turned over if it is being maximised, so that lower is always better."""

    function: Function
    sign: int

    def _turned(self, numbers: Array) -> Array:
        return numbers if self.sign > 0 else -numbers

    def height(self, w: Array) -> Array:
        return self._turned(self.function.evaluate(w.T).T)

    def gradient(self, w: Array) -> Array:
        return self._turned(self.function.differentiate(w.T)[1].T)

    def hessian(self, w: Array) -> Array:
        return self._turned(np.ascontiguousarray(self.function.hessian(w.T).T))


@dataclass(frozen=True, eq=False)
class Bowl:
    """The quadratic that fits best at each point. Its gentler axis comes first, and its stiffer second."""

    w: Array
    g: Array
    #: Of shape (2, points), as are `along` and `noise`.
    curvatures: Array
    #: Of shape (2, 2, points), and symmetric: it takes a vector to the axes' coordinates, and back again.
    axes: Array
    #: The gradient along each axis, and the size of its rounding error.
    along: Array
    noise: Array

    @staticmethod
    def at(ground: Ground, w: Array) -> "Bowl":
        g, hessian = ground.gradient(w), ground.hessian(w)
        hessian[~np.isfinite(hessian)] = 0
        curvatures, axes = principal_axes(hessian)
        # Errors are judged axis by axis, so that a steep wall cannot hide a faint slope beside it.
        shares, bends = np.abs(axes), np.abs(hessian)
        curvatures[np.abs(curvatures) <= 1e-14 * inner(inner(bends[:, :, None], shares), shares)] = 0
        noise = 1e-15 * inner(shares, inner(bends, np.abs(w)) + 8 * np.abs(g))
        return Bowl(w, g, curvatures, axes, inner(axes, g), noise)

    def __getitem__(self, points: Indices | slice) -> "Bowl":
        return Bowl(*(numbers[..., points] for numbers in vars(self).values()))

    @property
    def L(self) -> Array:
        return np.abs(self.curvatures[1])

    @property
    def sloping(self) -> Flags:
        return np.abs(self.along) > self.noise

    def to_floor(self, g: Array) -> Array:
        """Newton's step along the stiffer axis alone, from where the gradient is g, of shape (2, ..., points)."""
        distance = -inner(g, self.axes[1]) / self.curvatures[1]
        distance[~np.isfinite(distance)] = 0
        return np.array([distance * share for share in self.axes[1]])

    def binding(self, ground: Ground) -> Flags:
        """Which axes matter: not one along a level valley floor, where all points are equally good."""
        binding, (gentle, stiff) = np.ones(self.w.shape, dtype=bool), np.abs(self.curvatures)
        if np.count_nonzero(narrow := gentle <= 0.1 * stiff):
            on_floor = inner(ground.gradient(self.w + self.to_floor(self.g)), self.axes[0])
            binding[0] = ~(narrow & (np.abs(on_floor) <= 1e-3 * np.abs(self.along[0]) + self.noise[0]))
        return binding

    def newton_step(self, along: Array, binding: Flags) -> Array:
        """From where the gradient along the axes is as given."""
        step = inner(self.axes, np.where(binding & (along != 0), -along / self.curvatures, 0.0))
        step[np.isnan(step)] = np.inf
        return step

    def falls_for_ever(self) -> Flags:
        """For a quadratic: whether there is any slope along an axis that never curves up."""
        gentle, stiff = (self.curvatures <= 0) & self.sloping
        return gentle | stiff
