"""Evidence about the ground where each lane ended. Every tolerance is relative."""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Array, Flags, Indices, length
from gd_core.diagnosis import probes
from gd_core.diagnosis.ground import Bowl, Ground, direction, inner, norm
from gd_core.diagnosis.motion import Motion
from gd_core.diagnosis.rays import View
from gd_core.errors import InputError
from gd_core.formula import Function
from gd_core.regression import Regression
from gd_core.runs import Sweep

#: A run has converged when what is left of its journey is at most this share of it.
TOLERANCE = 1e-3


@dataclass(frozen=True, eq=False)
class Terrain:
    """One entry for each lane. Unknown numbers are NaN."""

    #: ‖∇F‖ at the end.
    slope: Array
    #: The largest and the smallest curvature that matter.
    L: Array
    mu: Array
    #: The larger of L here and at the start: a rate must be safe at both.
    steepest_L: Array
    #: How far there is still to go, and how much lower the value is there.
    remaining: Array
    gap: Array
    #: It is at a point where the gradient vanishes, which has this `probes.Shape`.
    settled: Flags
    shape: Indices
    settled_at: Indices
    undefined: Flags
    #: Downhill from here, the value falls without limit.
    bottomless: Flags
    #: Downhill from here, the value falls for ever but levels off.
    levels_off: Flags
    #: Downhill from here leads out of the domain.
    edge: Flags
    #: Downhill leads to a pole, which is here, of shape (lanes, 2).
    has_pole: Flags
    pole: Array
    #: The slope here is a tiny share of the slope further on.
    plateau: Flags
    kink: Flags


def terrain_of(runs: Sweep, motion: Motion) -> Terrain:
    if isinstance(runs.objective, Regression):
        return _of_regression(runs, runs.objective, motion)
    if isinstance(runs.objective, Function):
        return _of_function(runs, runs.objective, motion)
    raise InputError("Only a Function or a regression can be diagnosed.")


def _arrival(runs: Sweep, near: Flags) -> tuple[Flags, Indices]:
    """Whether each lane stays near to the end, and from which step."""
    rows = near.shape[1]
    backwards = np.zeros((len(near), rows + 1), dtype=bool)
    backwards[:, :-1] = near[:, ::-1]
    stay = backwards.argmin(axis=1)
    # Momentum can pass through an optimum without stopping, so one row is proof only for plain descent.
    needed = 1 if runs.recipe.is_plain else min(4, rows)
    return stay >= needed, runs.steps[rows - np.maximum(stay, 1)]


def _nearness(model: Regression, paths: Array, values: Array) -> tuple[Flags, Array]:
    """Whether each row is close to the optimum, and how far from it. The first row is the start."""
    reference = model.reference
    assert reference.weights is not None
    offsets = model.spectrum.essential(model.matrix(paths - reference.weights))
    distances, gaps = np.sqrt(np.einsum("...ki,...ki->...", offsets, offsets)), values - reference.value
    size = length(reference.weights)
    close = distances <= TOLERANCE * distances[:, :1] + (1e-9 * size + 1e-300)
    # A huge bias can hide a slope that is still wrong, so the loss must be close as well.
    close &= gaps <= 1e-4 * np.maximum(reference.value, 1e-4 * gaps[:, :1]) + 1e-20 * values[:, :1]
    close |= gaps <= 1e-24 * reference.L * size**2 + 1e-15 * reference.value * (distances <= distances[:, :1])
    return close, distances


def _of_regression(runs: Sweep, model: Regression, motion: Motion) -> Terrain:
    count, reference = len(runs), model.reference
    never, unknown = np.zeros(count, dtype=bool), np.full(count, np.nan)
    remaining, settled, settled_at = unknown, never.copy(), runs.ends.copy()
    bends = model.spectrum if reference.weights is None else reference
    if reference.weights is not None:
        close, distances = _nearness(model, runs.paths[:, [0, -1]], runs.values[:, [0, -1]])
        remaining = distances[:, -1]
        if (lanes := (close[:, -1] & ~motion.stopped).nonzero()[0]).size:
            close, _ = _nearness(model, runs.paths[lanes], runs.values[lanes])
            settled[lanes], settled_at[lanes] = _arrival(runs, close)
    L = np.full(count, bends.L)
    return Terrain(
        slope=unknown if runs.recipe.is_plain else length(model.gradient(runs.paths[:, -1])),
        L=L,
        mu=np.full(count, bends.mu),
        steepest_L=L,
        remaining=remaining,
        gap=runs.values[:, -1] - reference.value,
        settled=settled,
        shape=np.full(count, probes.Shape.opposite if runs.recipe.maximize else probes.Shape.optimum),
        settled_at=settled_at,
        undefined=~motion.started,
        bottomless=np.full(count, runs.recipe.maximize),
        levels_off=never,
        edge=never,
        has_pole=never,
        pole=unknown,
        plateau=never,
        kink=never,
    )


class _Newton:
    """Newton's step says how far a stationary point is. A second one tests that it is there at all."""

    def __init__(self, ground: Ground, bowl: Bowl) -> None:
        self.bowl, self.binding, self.slope = bowl, bowl.binding(ground), norm(bowl.g)
        self.step = bowl.newton_step(bowl.along, self.binding)
        self.centres, self.first = bowl.w + self.step, norm(self.step)
        self.gap = inner(bowl.g, self.step) / -2
        self.second = norm(bowl.newton_step(inner(bowl.axes, ground.gradient(self.centres)), self.binding))


def _settling(
    runs: Sweep, ground: Ground, newton: _Newton, outset: Bowl, motion: Motion
) -> tuple[Flags, Indices, Indices]:
    """Which lanes are at a stationary point, from which step, and its shape."""
    bowl, first, second, size = newton.bowl, newton.first, newton.second, norm(newton.bowl.w)
    allowed = TOLERANCE * (motion.travelled + first) + 1e-12 * size
    settled = (first + second <= allowed) & np.isfinite(first) & ~motion.stopped
    shape, settled_at = np.full(len(runs), probes.Shape.flat.value), runs.ends.copy()
    if not np.count_nonzero(settled):
        return settled, settled_at, shape

    # At a degenerate point, as of x⁴, the second is under 1/e of the first; at a cusp or a pole it is more.
    fading = (second <= 0.37 * first) | (newton.slope <= 1e-6 * norm(outset.g))
    settled &= (second <= 0.1 * first) | (fading & (first <= 0.01 * allowed)) | (first <= 1e-13 * size)
    # Being thrown far must not widen the tolerance, so a run that ends worse must be close in value as well.
    settled &= ~motion.worse | (np.abs(newton.gap) <= TOLERANCE * np.abs(runs.values[:, -1] - runs.values[:, 0]))
    if runs.recipe.is_plain:  # a chaotic run can land close by luck, and leave on the next step
        stable = runs.rates * np.maximum(*bowl.curvatures * bowl.sloping) < 2
        settled &= (stable | (first <= 1e-6 * allowed)) & (runs.rates * newton.slope <= 2 * allowed)

    if (lanes := settled.nonzero()[0]).size:
        axes, centres = (bowl.axes * (newton.binding / allowed)).take(lanes, axis=2), newton.centres.take(lanes, axis=1)
        offsets = axes.T @ runs.paths[lanes].swapaxes(1, 2)
        offsets -= inner(axes, centres).T[..., None]
        offsets *= offsets
        settled[lanes], settled_at[lanes] = _arrival(runs, ~(offsets[:, 0] + offsets[:, 1] > 1))
        scale = np.maximum(np.minimum(motion.travelled, 1e3 * size + 1), np.minimum(size, 1))
        radius = np.maximum(1e-4 * (scale + (scale == 0)), 1e-7 * size + 20 * second)
        shape[lanes] = probes.shape_around(ground, centres, radius[lanes], bowl[lanes])
    return settled, settled_at, shape


def _stopping(runs: Sweep, ground: Ground, motion: Motion, slope: Array) -> tuple[Flags, Flags]:
    """Of the lanes that stopped early, which met something undefined and which overflowed downhill."""
    if not np.count_nonzero(motion.stopped):
        return motion.stopped, motion.stopped
    function, no_slope, (x, y) = ground.function, ~np.isfinite(slope), runs.beyond.T
    huge = (np.abs(runs.values[:, -1]) > 1e100) | ~(length(runs.paths[:, -1]) < 1e50)
    # A smooth function has a gradient wherever it has a value, so on a run that is blowing up it has only overflowed.
    no_gradient = (np.isnan(slope) & ~motion.worse if function.smooth else no_slope) & ~huge
    no_start = ~motion.started | (no_slope & (runs.ends == 0))
    left = function.outside_domain(runs.beyond) & np.isfinite(x) & np.isfinite(y)
    last, beyond = motion.tail.heights[:, -1], ground.height(runs.beyond.T)
    # A bounded function such as sin(x³) can throw a run just as far, but its values stay small.
    fell = (huge | no_slope) & (last < -1e9 * np.abs(motion.head.heights[:, :2]).max(axis=1))
    plunged = ((beyond == -np.inf) & ~motion.worse) | (fell & ~(beyond > 0))
    return motion.stopped & (no_start | no_gradient | left), motion.stopped & plunged


def _view(ground: Ground, bowls: Bowl, motion: Motion, wanted: Flags) -> View:
    """What lies ahead of the wanted lanes. `bowls` has the ends of all lanes, and then their starts."""
    count, points = len(wanted), bowls.w.shape[1]
    view, drift, travelled = View.unknown(points), np.zeros((2, points)), np.zeros(points)
    tail, travelled[:count] = motion.tail.points, motion.travelled
    drift[:, :count] = (tail[:, -1] - tail[:, (tail.shape[1] - 1) % 2]).T  # an even count cancels a zigzag
    chosen = wanted.nonzero()[0]
    # A run that has been thrown aside no longer sees what it was heading for, but its start does.
    function = ground.function
    thrown = (motion.worse | motion.stopped).nonzero()[0] if function.restricted or function.additive else chosen[:0]
    starts = np.minimum(count + thrown, points - 1)
    chosen = np.concatenate([chosen, starts[: points - count]])
    if chosen.size:
        view.look(ground, chosen, bowls[chosen], direction(drift.take(chosen, axis=1)), travelled[chosen])
    view.steepest[view.bottomless] = 0  # a slope that steepens for ever makes no plateau
    view.bottomless[:count] &= motion.falling
    view.levels_off[:count] &= motion.falling
    if thrown.size:
        lost = motion.worse[thrown]
        view.pole[:, thrown[lost]] = view.pole[:, starts[lost]]
        # Only along an axis is a run bound to follow a straight ray.
        view.bottomless[thrown] |= view.bottomless[starts] & function.additive
    return View(*(seen[..., :count] for seen in vars(view).values()))


def _of_function(runs: Sweep, function: Function, motion: Motion) -> Terrain:
    ground, count, starts = Ground(function, runs.recipe.sign), len(runs), runs.paths[:, 0]
    starts = starts if np.count_nonzero(starts != starts[0]) else starts[:1]
    bowls = Bowl.at(ground, np.concatenate([runs.paths[:, -1], starts]).T.copy())
    bowl, outset = bowls[:count], bowls[count:]
    newton = _Newton(ground, bowl)
    first, slope, (gentle, stiff), binds = newton.first, newton.slope, bowl.curvatures, newton.binding[0]
    settled, settled_at, shape = _settling(runs, ground, newton, outset, motion)
    undefined, plunged = _stopping(runs, ground, motion, slope)

    kink = np.zeros(count, dtype=bool)
    if function.quadratic:
        view = View.unknown(count)
        view.bottomless[:], view.turn[:] = outset.falls_for_ever(), first
        # An axis with no slope at the start never gets one, so it limits no rate.
        L = steepest_L = np.full(count, np.maximum(*np.abs(outset.curvatures * outset.sloping)))
    else:
        going, L = ~(settled | motion.stopped), bowl.L
        view, steepest_L = _view(ground, bowls, motion, undefined | (going & ~motion.worse)), np.maximum(L, outset.L)
        if not function.smooth:
            hops = going & (motion.rises | motion.zigzags | motion.worse) & ~view.bottomless & np.isnan(view.pole[0])
            if np.count_nonzero(hops):
                kink[hops] = probes.crosses_kink(ground, motion.tail.points[hops].T.copy())

    # On a cone the ground bends only sideways, yet one safe step straight downhill reaches the bottom.
    cone = (np.abs(bowl.along[0]) > 0.9 * slope) & (view.turn * L < 2 * slope) & (view.turn > 0)
    convex = (stiff > 0) & ((gentle > 0) | ~binds) & np.isfinite(first)
    return Terrain(
        slope=slope,
        L=L,
        mu=np.where(binds & (stiff > 0) & ~cone, np.abs(gentle), L),
        steepest_L=steepest_L,
        remaining=np.where(convex, np.fmax(first, view.turn * (newton.second > 0.1 * first)), view.turn),
        gap=newton.gap,
        settled=settled,
        shape=shape,
        settled_at=settled_at,
        undefined=undefined,
        bottomless=view.bottomless | plunged,
        levels_off=view.levels_off,
        edge=view.edge,
        has_pole=~np.isnan(view.pole[0]),
        pole=view.pole.T,
        plateau=view.steepest > 100 * slope,
        kink=kink,
    )
