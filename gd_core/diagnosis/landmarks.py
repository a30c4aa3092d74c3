"""A search for a function's optima, so that a fix is offered only where there is one to reach."""

from functools import lru_cache

import numpy as np

from gd_core.arrays import Array, Flags, quiet
from gd_core.diagnosis.ground import Bowl, Ground, inner, norm
from gd_core.diagnosis.probes import RING, ring_around
from gd_core.formula import Function

_TURNED_RING = RING[::2] @ np.array([[0.96, 0.28], [-0.28, 0.96]])  # off the axes, where saddles hide
_SCOUTS = np.concatenate([radius * _TURNED_RING for radius in (1e-6, 1e-3, 0.3, 1, 2.5, 6, 20, 1e3, 1e6)]).T


@lru_cache(maxsize=64)
def has_optimum(function: Function, sign: int) -> bool:
    if not function.quadratic:
        return bool(len(optima_of(function, sign)))
    with quiet():
        bowl = Bowl.at(Ground(function, sign), np.zeros((2, 1)))
    return bool(bowl.curvatures.min() >= 0 and bowl.L[0] > 0 and not bowl.falls_for_ever()[0])


@lru_cache(maxsize=64)
def optima_of(function: Function, sign: int) -> Array:
    """Local minima (maxima for sign −1) that Newton's method finds from starts at many scales, one to a row."""
    ground, w = Ground(function, sign), _SCOUTS.copy()
    with quiet():
        heights, trust = ground.height(w), norm(w) / 4
        for _ in range(40):
            bowl = Bowl.at(ground, w)
            distances = -bowl.along / np.abs(bowl.curvatures)
            distances[np.isnan(distances)] = 0
            step = inner(bowl.axes, np.minimum(np.maximum(distances, -trust), trust))
            ahead = ground.height(w + step)
            better = ahead < heights
            w, heights = np.where(better, w + step, w), np.where(better, ahead, heights)
            trust = np.where(better, 2.0, 0.25) * norm(step)
        return w.T[_is_hollow(ground, Bowl.at(ground, w), trust)]


def _is_hollow(ground: Ground, bowl: Bowl, trust: Array) -> Flags:
    """Whether each scout has stopped with ground rising all round it, at a bottom and not in a pole."""
    radius = 1e-3 * np.maximum(norm(bowl.w), norm(_SCOUTS))
    ring, centre = ring_around(bowl, radius), bowl.w[:, None]
    outward = inner(ground.gradient(centre + ring), ring)
    # A smooth function that reads as level in some direction has only underflowed.
    may_be_level = (ring[0] == 0) & ground.function.of_x_alone | (not ground.function.smooth)
    rises = ((outward > 0) | (may_be_level & (outward == 0))).all(axis=0)
    low, high = ((ground.height(centre + share * ring) - ground.height(centre)).max(axis=0) for share in (0.01, 1))
    # A far scout's ring may be too wide to show a pole, so a small one is tried as well.
    small = ring_around(bowl, 1e-3 * np.maximum(norm(bowl.w), np.minimum(norm(_SCOUTS), 1)))
    bottom = _eases(ground, centre, ring) & _eases(ground, centre, small)
    return rises & bottom & (low < 0.3 * high) & (high > 0) & (trust < 1e-2 * radius)


def _eases(ground: Ground, centre: Array, ring: Array) -> Flags:
    """Slope times distance shrinks towards a bottom, even a sharp one. Towards a pole it does not."""
    near, far = (inner(ground.gradient(centre + share * ring), share * ring) for share in (0.01, 1))
    return (near <= 0.7 * np.abs(far) + 1e-12 * far.max(axis=0)).all(axis=0)
