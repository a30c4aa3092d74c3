"""What second derivatives add at a point of two weights: Newton's step and the curvature ellipse."""

import numpy as np

from gd_core.arrays import Array, dot, quiet
from gd_core.errors import InputError
from gd_core.objective import Objective


def principal_axes(hessian: Array) -> tuple[Array, Array]:
    """The two curvatures of Hessians of shape (2, 2, ...), the gentler first, and their directions.

    One rotation diagonalises each. Unlike a general solver, this keeps a tiny curvature beside a huge one.
    The directions make a symmetric matrix, so they are both its rows and its columns.
    """
    xx, xy, yy = hessian[0, 0], hessian[0, 1], hessian[1, 1]
    angle = np.where(xy == 0, 0.0, np.arctan(2 * xy / (xx - yy)) / 2)
    cos, sin = np.cos(angle), np.sin(angle)
    shift = xy * sin / cos
    first, second = xx + shift, yy - shift
    gentle, stiff, x, y = np.where(
        np.abs(first) > np.abs(second), [second, first, -sin, cos], [first, second, cos, sin]
    )
    return np.array([gentle, stiff]), np.array([[x, y], [y, -x]])


def local_quadratic(objective: Objective, w: Array) -> tuple[Array, Array]:
    """Newton's step −H⁻¹∇F, and the two half-axes of the ellipse, the longer of length 1.

    The step is NaN where H is singular, and the ellipse where the ground is not a bowl or a dome.
    """
    if objective.size != 2:
        raise InputError(f"The curvature ellipse is drawn for two weights, not {objective.size}.")
    with quiet():
        g = objective.gradient(w)
        curvatures, axes = (each.T for each in principal_axes(objective.hessian(np.asarray(w, dtype=float)).T))
        ratios = curvatures[..., :1] / curvatures
        regular = np.abs(ratios[..., 1:]) > 1e-13
        distances = -dot(axes, g[..., None, :]) / curvatures
        step = np.where(regular, np.einsum("...a,...ai->...i", distances, axes), np.nan)
        closed = regular & (ratios[..., 1:] > 0)
        return step, axes * np.where(closed, np.sqrt(ratios), np.nan)[..., None]
