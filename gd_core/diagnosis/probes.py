"""Close looks at the ground: what kind of stationary point is here, and whether the slope jumps."""

from enum import IntEnum, auto

import numpy as np

from gd_core.arrays import Array, Flags, Indices
from gd_core.diagnosis.ground import Bowl, Ground, inner


class Shape(IntEnum):
    optimum = auto()
    saddle = auto()
    opposite = auto()
    flat = auto()


#: By whether anything nearby is lower, and whether anything is higher.
_SHAPES = np.array([[Shape.flat, Shape.optimum], [Shape.opposite, Shape.saddle]])

_ANGLES = np.linspace(0, 2 * np.pi, 16, endpoint=False)
RING = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1).round(15)

_GAUSS_NODES = (0.5 + np.array([-0.5, 0.5]) / np.sqrt(3))[:, None, None]
_SIDES = np.array([[1.0], [-1.0]])


def ring_around(bowl: Bowl, radius: Array, every: int = 1) -> Array:
    """Moves of shape (2, spokes, points), the first along the gentler axis."""
    return RING[::every] @ (radius * bowl.axes)


def shape_around(ground: Ground, centre: Array, radius: Array, bowl: Bowl) -> Indices:
    """What kind of stationary point each is."""
    gentle, stiff = bowl.curvatures
    lower, higher = (gentle < 0) | (stiff < 0), (gentle > 0) | (stiff > 0)
    if not ground.function.quadratic and (odd := (~_fits(ground, centre, radius, bowl)).nonzero()[0]).size:
        centre, radius = centre.take(odd, axis=1), radius[odd]
        lower[odd], higher[odd], level = _relief(ground, centre, radius, bowl[odd])
        higher[odd] &= lower[odd] | ~_slope_is_lost(ground, centre, radius, level)
    return _SHAPES[lower.view(np.int8), higher.view(np.int8)]


def _fits(ground: Ground, centre: Array, radius: Array, bowl: Bowl) -> Flags:
    """Whether the slope on all four sides is what the curvatures foretell, so that their signs settle the shape."""
    if not ground.function.smooth:
        return np.zeros(len(radius), dtype=bool)
    moves = _SIDES[:, None] * (radius * bowl.axes)[:, None]
    foretold = bowl.curvatures * radius**2
    errors = np.abs(inner(ground.gradient(centre[:, None, None] + moves), moves) - foretold)
    gentle, stiff = np.maximum(errors[0], errors[1]) < 0.1 * np.abs(foretold)
    return stiff & (gentle | ground.function.of_x_alone)


def _relief(ground: Ground, centre: Array, radius: Array, bowl: Bowl) -> tuple[Flags, Flags, Flags]:
    """Whether anything on a ring around each point is lower, whether anything is higher, and if its floor is level.

    The rise is integrated from the gradient, since a constant added to F would drown it in the values.
    """
    ring = ring_around(bowl, radius, 2 if ground.function.smooth else 1)
    # A valley may bend away between the ring's points, so two more follow its floor.
    along = _SIDES * (radius * bowl.axes[0])[:, None]
    moves = np.concatenate([ring, along + bowl.to_floor(ground.gradient(centre[:, None] + along))], axis=1)
    slopes = inner(ground.gradient(centre[:, None, None] + _GAUSS_NODES * moves[:, None]), moves)
    slopes[np.isnan(slopes)] = 0
    rises, g, sizes, bend = (slopes[0] + slopes[1]) / 2, ground.gradient(centre), np.abs(slopes), bowl.L * radius**2
    slack = 0.01 * (sizes[0] + sizes[1]) + 2 * np.abs(inner(moves, g))
    slack += inner(np.abs(inner(bowl.axes[:, :, None], moves)), bowl.noise)
    slack += np.abs(inner(g, bowl.to_floor(g))) + (0 if ground.function.additive else 1e-14) * bend

    lower, higher = rises < -slack, rises > slack
    level = ~(higher[-1] | higher[-2])
    # At a degenerate point the ring shows far more relief than the curvature, whose sign then means nothing.
    # Nor does it beside a kink: |xy| curves like a saddle everywhere.
    trusted = (np.abs(rises).max(axis=0) <= 10 * bend) & ground.function.smooth
    shares = bowl.curvatures / bowl.L * trusted
    return lower.any(axis=0) | (np.minimum(*shares) < -0.01), higher.any(axis=0) | (np.maximum(*shares) > 0.01), level


def _slope_is_lost(ground: Ground, centre: Array, radius: Array, level: Flags) -> Flags:
    """Whether ground that reads as level in some direction does so only to a computer."""
    function = ground.function
    if not (function.additive and function.smooth):
        return level & function.varies.all() & function.smooth & function.faded(centre.T)
    # A smooth function of x plus one of y has no level stretch at all.
    zero = ground.gradient(centre[:, None] + _SIDES * radius) == 0
    x, y = zero[:, 0] & zero[:, 1] & function.varies[:, None]
    return x | y


_TENTHS = np.linspace(0, 1, 10)[:, None]


def _jumps(ground: Ground, spots: Array) -> Array:
    """How much the gradient changes between neighbouring spots, of shape (2, spots, lanes)."""
    g = ground.gradient(spots)
    change = np.abs(g[:, 1:] - g[:, :-1])
    return np.fmax(change[0] + change[1], 0)


def crosses_kink(ground: Ground, spots: Array) -> Flags:
    """Whether these steps keep crossing a line where the gradient jumps, however closely one looks."""
    lanes = np.arange(spots.shape[-1])
    jumps = finer = _jumps(ground, spots)
    for _ in range(5):
        widest = finer.argmax(axis=0)
        low, high = spots[:, widest, lanes][:, None], spots[:, widest + 1, lanes][:, None]
        spots = low + _TENTHS * (high - low)
        finer = _jumps(ground, spots)
    jump = jumps.max(axis=0)
    return ((jumps > 0.3 * jump).sum(axis=0) >= 2) & (finer.max(axis=0) > 0.1 * jump)
