"""Sweeps, and the numbers of each that the stage looks up."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from gd_core.arrays import Array, Flags, Indices, quiet
from gd_core.curvature import local_quadratic
from gd_core.descent import record
from gd_core.diagnosis import Cause, Outcome, Verdict, judge, remedies_for
from gd_core.errors import InputError
from gd_core.loop import batches
from gd_core.mistakes import MISTAKES
from gd_core.progress import report
from gd_core.regression import Classifier, Linear, Softmax
from gd_core.runs import Sweep, kept_steps
from gd_core.schedules import Constant
from gd_ui.cache import remember
from gd_ui.figures.base import Spec
from gd_ui.problems import Problem, problem_of, start_of
from gd_ui.settings import Settings

_JUDGED_IN_FULL = 1_000_000


@dataclass(frozen=True)
class Lanes:
    """Which rates to run, and which steps to keep."""

    rates: tuple[float, ...]
    keep: int
    also_keep: int | None = None

    def kept(self, steps: int) -> Indices:
        kept = kept_steps(steps, self.keep)
        if self.also_keep is None or self.also_keep >= steps:
            return kept
        return np.union1d(kept, [self.also_keep, self.also_keep + 1])


@dataclass(frozen=True, eq=False)
class Judged:
    runs: Sweep
    verdicts: list[Verdict]
    #: Whether the verdicts saw every step, and so know exactly when each run converged.
    exact: bool


def judged(settings: Settings, lanes: Lanes) -> Judged:
    return _judged(settings.only(*settings.run_fields), lanes)


@remember
def _judged(settings: Settings, lanes: Lanes) -> Judged:
    objective = problem_of(settings).objective
    kept, recipe = lanes.kept(settings.steps), settings.recipe
    numbers = settings.steps * len(lanes.rates) * objective.size
    exact = len(kept) > settings.steps or (numbers <= _JUDGED_IN_FULL and not recipe.batch_size)
    runs = record(objective, start_of(settings), lanes.rates, recipe, None if exact else kept)
    return Judged(thinned(runs, kept) if len(kept) < len(runs.steps) else runs, judge(runs), exact)


def mistaken(settings: Settings, lanes: Lanes) -> Sweep:
    assert settings.mistake
    mistake, objective = MISTAKES[settings.mistake], problem_of(settings).objective
    if not mistake.applies(objective) or not settings.recipe.is_plain:
        raise InputError(f"The mistake “{mistake.title}” does not apply to this run.")
    return mistake.run(objective, start_of(settings), lanes.rates, settings.recipe, lanes.kept(settings.steps))


def thinned(runs: Sweep, rows: Indices) -> Sweep:
    """Fewer rows of a sweep that kept every step."""
    per_row = {name: getattr(runs, name)[:, rows] for name in ("paths", "values", "rates_used")}
    return replace(runs, steps=rows, **per_row)


def series_of(runs: Sweep, problem: Problem | None, colour: str, label: str, weights: bool = False) -> Spec:
    """Without a `problem` the run is on other ground, and only its values can be shown."""
    channels: dict[str, Array | Indices] = {"value": runs.values}
    if problem:
        with quiet():
            channels["x"], channels["y"] = np.moveaxis(problem.plane.project(runs.paths), -1, 0)
        if weights and problem.training:
            # Hundreds of weights are only ever drawn as shades, for which single precision is plenty.
            many = runs.objective.size > 60 and np.abs(runs.paths).max() < 1e30
            channels["w"] = runs.paths.astype(np.float32) if many else runs.paths
    if runs.recipe.schedule != Constant():
        channels["rate"] = runs.rates_used
    shown = {"colour": colour, "label": label, "rates": runs.rates, "steps": runs.steps, "ends": runs.ends}
    if problem and not problem.training:
        shown["beyond"] = runs.beyond
    return shown | {"channels": channels}


def verdict_specs(result: Judged) -> list[Spec]:
    return [
        {
            "outcome": verdict.outcome.name,
            "band": _band(verdict),
            "good": verdict.cause == Cause.optimum,
            "message": verdict.message,
            "fixes": remedies_for(verdict, result.runs),
            "arrival": verdict.converged_at,
            "exact": result.exact,
        }
        for verdict in result.verdicts
    ]


def _band(verdict: Verdict) -> str:
    if verdict.outcome != Outcome.nowhere:
        return verdict.outcome.value
    return "undefined" if verdict.cause == Cause.undefined else verdict.outcome.value


def details(runs: Sweep, problem: Problem, newton: bool) -> dict[str, Array | Indices]:
    """The further channels of the main run."""
    objective, training, channels = problem.objective, problem.training, dict[str, Array | Indices]()
    # A classifier's gradients would cost the whole sweep again, and a plain path already shows them.
    if not training or isinstance(objective, Linear) or not runs.recipe.is_plain:
        with quiet():
            channels["gx"], channels["gy"] = np.moveaxis(problem.plane.project(objective.gradient(runs.paths)), -1, 0)
    if newton and objective.size == 2 and not problem.of_x_alone:
        step, half_axes = local_quadratic(objective, runs.paths)
        channels["newton"] = np.concatenate([step, half_axes.reshape(*step.shape[:2], 4)], axis=-1)
    if isinstance(objective, Classifier):
        counts = objective.confusion(runs.paths)
        channels["accuracy"] = _accuracy(counts)
        if isinstance(objective, Softmax):
            channels["confusion"] = counts.reshape(*counts.shape[:2], -1)
    if training and training.test:
        channels["test"] = training.test.value(runs.paths)
        if isinstance(training.test, Classifier):
            channels["test_accuracy"] = _accuracy(training.test.confusion(runs.paths))
    return channels


def _accuracy(counts: Indices) -> Array:
    return (100 * np.trace(counts, axis1=-2, axis2=-1) / counts[0, 0].sum()).astype(np.float32)


def batch_members(runs: Sweep, picked: Indices) -> Flags:
    """For each kept step, which of the drawn rows are in its batch."""
    recipe, rows = runs.recipe, runs.objective.rows
    assert recipe.batch_size
    members, wanted = np.zeros((len(runs.steps), len(picked)), dtype=bool), set(runs.steps.tolist())
    dealt = islice(batches(rows, recipe.batch_size, recipe.seed), recipe.steps + 1)
    for row, batch in enumerate(batch for step, batch in enumerate(dealt) if step in wanted):
        report("Finding the batches", row / len(members))
        members[row] = np.isin(picked, batch, kind="table")
    return members
