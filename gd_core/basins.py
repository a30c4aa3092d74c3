"""Which optimum each start reaches."""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Array, Flags, Indices, length, quiet
from gd_core.descent import record
from gd_core.diagnosis.ground import Bowl, Ground, norm
from gd_core.diagnosis.probes import Shape, shape_around
from gd_core.formula import Function
from gd_core.loop import Recipe

ESCAPES, UNSETTLED, STALLS = -3, -2, -1


@dataclass(frozen=True, eq=False)
class Basins:
    #: For each start, a row of `optima`, or ESCAPES, UNSETTLED or STALLS (on a saddle or flat ground).
    labels: Indices
    #: Best first.
    optima: Array
    values: Array


def _are_optima(ground: Ground, points: Array, span: float) -> Flags:
    """From one side, a point of inflection such as x³'s looks like a bowl."""
    bowl = Bowl.at(ground, points.T)
    radius = 10 * norm(bowl.newton_step(bowl.along, bowl.binding(ground))) + 1e-5 * span
    return shape_around(ground, bowl.w, radius, bowl) == Shape.optimum


def find_basins(function: Function, starts: Array, rate: float, recipe: Recipe) -> Basins:
    """Descend from every start of a grid of shape (..., 2) at once, and group the places reached."""
    points = starts.reshape(-1, 2)
    span = float(np.ptp(points, axis=0).max()) or 1.0
    runs = record(function, points, rate, recipe, np.unique([0, max(recipe.steps - 1, 0), recipe.steps]))
    end, labels = runs.paths[:, -1], np.full(len(points), UNSETTLED)
    with quiet():
        near = 2e-3 * span
        gone = (runs.ends < recipe.steps) | ~(length(end - points) < 100 * span) | ~np.isfinite(runs.values[:, 0])
        lanes = np.flatnonzero(~gone & (length(end - runs.paths[:, max(-2, -len(runs.steps))]) < near))
        (xx, xy), (_, yy) = recipe.sign * function.hessian(end[lanes], span).transpose(1, 2, 0)
        gx, gy = recipe.sign * function.gradient(end[lanes]).T
        # The slightest extra bend gives a level valley floor, or a function of x alone, a Newton step.
        extra = 1e-7 * (np.abs(xx) + np.abs(yy))
        xx, yy = xx + extra, yy + extra
        determinant = xx * yy - xy * xy
        step = np.stack([xy * gy - yy * gx, xy * gx - xx * gy], axis=1) / determinant[:, None]
        arrived, bowl = length(step) < near, (determinant > 0) & (xx > 0)
    labels[gone] = ESCAPES
    labels[lanes[(arrived & ~bowl) | ((gx == 0) & (gy == 0) & ~bowl)]] = STALLS
    lanes, targets = lanes[arrived & bowl], (end[lanes] + step)[arrived & bowl]
    if function.of_x_alone:
        targets[:, 1] = 0

    # Irrational offsets keep round-numbered optima off the edges of the cells.
    cells = np.floor(targets / (4 * near) + np.sqrt([0.2, 0.3])) @ np.array([1, 1j])
    _, first, group = np.unique(cells, return_index=True, return_inverse=True)
    leaders = targets[first]
    if 0 < len(leaders) <= 1000:  # an optimum that still straddles two cells is one optimum
        merged = (length(leaders[:, None] - leaders) < 2 * near).argmax(axis=1)
        chosen, group = np.unique(merged[group], return_inverse=True)
        leaders = leaders[chosen]
    values = function.value(leaders)
    with quiet():
        true = _are_optima(Ground(function, recipe.sign), leaders, span)
        # Rounded, so that optima of equal depth keep their order from one rate to the next.
        heights = (recipe.sign * values / np.abs(np.nan_to_num(runs.values[:, 0])).max()).round(9)
    order = np.flatnonzero(true)[np.argsort(heights[true], kind="stable")]
    ranks = np.full(len(leaders), STALLS)
    ranks[order] = np.arange(len(order))
    labels[lanes] = ranks[group]
    return Basins(labels.reshape(starts.shape[:-1]), leaders[order], values[order])
