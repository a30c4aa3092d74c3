"""`descend` and `sweep`: check the input, run the loop and record what it does."""

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gd_core.arrays import Array, Indices, finite_array, quiet, whole_number
from gd_core.errors import InputError
from gd_core.lone import lone_form
from gd_core.loop import Recipe, Sloped, iterate
from gd_core.objective import Objective
from gd_core.optimizers import Optimizer, Plain
from gd_core.progress import report
from gd_core.runs import Run, Sweep, kept_steps
from gd_core.schedules import Constant, Schedule

MAX_RECORDED_NUMBERS = 250_000_000

# The loop is looked at in blocks of steps, no longer than this and no larger than that.
_BLOCK_SECONDS = 0.02
_BLOCK_NUMBERS = 1 << 18


def descend(
    objective: Objective,
    start: ArrayLike | None = None,
    rate: float = 0.1,
    steps: int = 100,
    *,
    maximize: bool = False,
    optimizer: Optimizer | None = None,
    schedule: Schedule | None = None,
    batch_size: int | None = None,
    seed: int = 0,
) -> Run:
    """Repeat w ← w − rate · ∇F from `start` (zeros if None). Divergence is a result, not an error."""
    recipe = Recipe(steps, maximize, optimizer or Plain(), schedule or Constant(), batch_size, seed)
    runs = record(objective, start, rate, recipe)
    if len(runs) != 1:
        raise InputError("descend takes one start and one rate. Use sweep for several.")
    return runs[0]


def sweep(
    objective: Objective,
    start: ArrayLike | None = None,
    rates: ArrayLike = (0.01, 0.1, 1.0),
    steps: int = 100,
    *,
    maximize: bool = False,
    optimizer: Optimizer | None = None,
    schedule: Schedule | None = None,
    batch_size: int | None = None,
    seed: int = 0,
    keep: int | None = None,
) -> Sweep:
    """Many descents at once, one for each rate or each row of `start`, all on the same batches.

    Every step is taken; with `keep`, only about that many are recorded.
    """
    recipe = Recipe(steps, maximize, optimizer or Plain(), schedule or Constant(), batch_size, seed)
    kept = None if keep is None else kept_steps(recipe.steps, whole_number(keep, "keep", 0, 10**9))
    return record(objective, start, rates, recipe, kept)


def _lanes(objective: Objective, start: ArrayLike | None, rates: ArrayLike) -> tuple[Array, Array]:
    if not isinstance(objective, Objective):
        raise InputError('The first argument must be an objective, such as gd.Function("x^2 + y^2").')
    starts = np.zeros(objective.size) if start is None else finite_array(start, "The start")
    if starts.ndim > 2 or starts.shape[-1:] != (objective.size,):
        raise InputError(f"The start needs {objective.size} numbers, but has {np.atleast_1d(starts).shape[-1]}.")
    each = np.atleast_1d(finite_array(rates, "The learning rate"))
    if each.ndim > 1 or not each.size or not starts.size:
        raise InputError("The learning rates must be a flat list of at least one number.")
    if each.min() <= 0:
        raise InputError(f"The learning rate must be above zero, not {each.min():g}.")
    starts = np.atleast_2d(starts)
    lanes = max(len(starts), len(each))
    if {len(starts), len(each)} - {1, lanes}:
        raise InputError(f"There are {len(starts)} starts for {len(each)} rates.")
    return np.full((lanes, objective.size), starts), np.full(lanes, each)


def _checked(objective: Objective, recipe: Recipe) -> Recipe:
    if recipe.batch_size is None:
        return recipe
    if not objective.rows:
        raise InputError("A function has no rows to draw batches from. Leave the batch size out.")
    size = whole_number(recipe.batch_size, f"With {objective.rows:,} rows, the batch size", 1, objective.rows)
    return replace(recipe, batch_size=size if size < objective.rows else None)


def record(
    objective: Objective,
    start: ArrayLike | None,
    rates: ArrayLike,
    recipe: Recipe,
    kept: Indices | None = None,
    until: Callable[[Array, Array], bool] | None = None,
) -> Sweep:
    """Run the loop and keep the `kept` steps. `until(w, gradient)` may end the run after a block."""
    starts, rates = _lanes(objective, start, rates)
    recipe, (lanes, size) = _checked(objective, recipe), starts.shape
    if (recipe.steps + 1 if kept is None else len(kept)) * lanes * (size + 2) > MAX_RECORDED_NUMBERS:
        raise InputError("These runs would fill more than 2 GB. Take fewer steps, or pass keep= to sweep.")
    kept = np.arange(recipe.steps + 1) if kept is None else kept
    block = int(max(1, min(_BLOCK_SECONDS / recipe.work(objective, lanes), _BLOCK_NUMBERS / starts.size)))

    def follow(ground: Sloped, w: Any, rate: Any) -> Sweep:
        tape, moments = _Tape(objective, recipe, starts, kept), iterate(ground, w, rate, recipe)
        while tape.running.any() and (taken := list(islice(moments, min(block, 50) if until else block))):
            points, values, gradients, used, _, _ = zip(*taken, strict=True)
            tape.add(points, values, used)
            report("Descending", tape.count / (recipe.steps + 1))
            if until and until(points[-1], gradients[-1]):
                return tape.finish(rates, tape.count - 1)
        return tape.finish(rates, recipe.steps)

    with quiet():
        if lanes > 1:
            return follow(objective, starts, rates[:, None])
        if not until:
            ground, w, rate = lone_form(objective, starts[0], float(rates[0]), recipe)
            runs = follow(ground, w, rate)
            # In a complex number, an infinite slope along one axis spoils the other too.
            if not isinstance(w, complex) or runs.ends[0] == recipe.steps or np.isfinite(runs.beyond).all():
                return runs
        return follow(objective, starts[0], rates[0])


class _Tape:
    """Collects blocks of the loop, and notes where each lane stops being finite."""

    def __init__(self, objective: Objective, recipe: Recipe, starts: Array, kept: Indices) -> None:
        lanes = len(starts)
        self.objective, self.recipe, self.kept = objective, recipe, kept
        self.paths = np.empty((lanes, len(kept), objective.size))
        self.values: Array = np.empty((lanes, len(kept)))
        self.used = np.zeros((lanes, len(kept)))
        self.count = 0
        self.running = np.ones(lanes, dtype=bool)
        self.ends = np.zeros(lanes, dtype=np.intp)
        self.last, self.last_value = starts.copy(), np.full(lanes, np.nan)
        self.beyond = np.full(starts.shape, np.nan)

    def add(self, points: tuple[Array, ...], free: tuple[Array | None, ...], used: tuple[Array, ...]) -> None:
        count, lanes = len(points), len(self.running)
        joined = np.array(points).view(float) if isinstance(points[0], complex) else np.concatenate(points)
        path = joined.reshape(count, lanes, -1)
        values = self.objective.evaluate(path) if free[0] is None else np.array(free).reshape(count, lanes)
        finite = np.isfinite(values + (path.reshape(count * lanes, -1) @ np.zeros(path.shape[-1])).reshape(count, -1))
        if finite.all() and self.running.all():
            self.ends[:], self.last[:], self.last_value[:] = self.count + count - 1, path[-1], values[-1]
        else:
            self._note_stops(path, values, np.where(finite.all(axis=0), count, finite.argmin(axis=0)))

        rows = slice(self.kept.searchsorted(self.count), self.kept.searchsorted(self.count + count))
        chosen = self.kept[rows] - self.count
        self.paths[:, rows], self.values[:, rows] = path.take(chosen, axis=0).swapaxes(0, 1), values[chosen].T
        if self.recipe.schedule != Constant() and len(chosen):
            self.used[:, rows] = np.array([np.ravel(used[row]) for row in chosen]).T
        self.count += count

    def _note_stops(self, path: Array, values: Array, good: Indices) -> None:
        """`good` is how many rows of this block each lane can use."""
        moved = np.flatnonzero(self.running & (good > 0))
        self.ends[moved] = self.count + good[moved] - 1
        self.last[moved], self.last_value[moved] = (path[good[moved] - 1, moved], values[good[moved] - 1, moved])
        stopped = np.flatnonzero(self.running & (good < len(path)))
        self.beyond[stopped], self.running[stopped] = path[good[stopped], stopped], False

    def finish(self, rates: Array, steps: int) -> Sweep:
        rows = int(self.kept.searchsorted(steps)) + 1
        kept = np.minimum(self.kept[:rows], steps)
        paths, values, used = self.paths[:, :rows], self.values[:, :rows], self.used[:, :rows]
        lane, row = np.nonzero(kept >= self.ends[:, None])
        paths[lane, row], values[lane, row] = self.last[lane], self.last_value[lane]
        if self.recipe.batch_size:  # the loop saw only estimates, and the curve shows the full loss
            values = self.objective.evaluate(paths)
            for each in np.flatnonzero(~np.isfinite(values).all(axis=1)):  # it can overflow before they do
                last = max(int(np.isfinite(values[each]).argmin()) - 1, 0)
                paths[each, last:], values[each, last:] = paths[each, last], values[each, last]
                self.ends[each] = kept[last]
        if self.recipe.schedule == Constant():
            used = np.broadcast_to(rates[:, None], values.shape)
        recipe = self.recipe if steps == self.recipe.steps else replace(self.recipe, steps=steps)
        return Sweep(self.objective, recipe, rates, kept, paths, values, used, self.ends, self.beyond)
