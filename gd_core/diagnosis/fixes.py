"""From a verdict to a change of settings. Rates and starts are found by trying them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from typing import Any, overload

import numpy as np

from gd_core.arrays import Array, length, quiet
from gd_core.descent import record
from gd_core.diagnosis.causes import Cause, Remedy, Verdict
from gd_core.diagnosis.landmarks import has_optimum, optima_of
from gd_core.diagnosis.probes import RING
from gd_core.diagnosis.verdicts import judge, verdict_on
from gd_core.errors import InputError
from gd_core.formula import Function
from gd_core.lazy import lazy
from gd_core.loop import MAX_STEPS, Recipe
from gd_core.objective import Objective
from gd_core.optimizers import Momentum
from gd_core.rates import LADDERS, round_down, round_rates
from gd_core.regression import Linear, Regression
from gd_core.runs import Run, Sweep, kept_steps
from gd_core.schedules import Constant, Cosine

Changes = dict[str, Any]

_SEARCH_SECONDS = 1.0
_TURN_AND_OTHER = {1: (Remedy.ascend, Remedy.bowl), -1: (Remedy.descend, Remedy.dome)}


@dataclass(frozen=True, eq=False)
class Fix:
    remedy: Remedy
    run: Run

    @property
    def label(self) -> str:
        return self.remedy.value

    def __str__(self) -> str:
        return self.label

    @lazy
    def changes(self) -> Changes:
        """New values for arguments of `descend`, or for `formula`, `standardize` or `l2`."""
        return _CHANGES[self.remedy](self.run)

    def apply(self) -> Run:
        """The run again, with the fix made."""
        run, changes = self.run, self.changes
        objective = Function(changes["formula"]) if "formula" in changes else run.objective
        if isinstance(objective, Regression) and changes.keys() & {"standardize", "l2"}:
            objective = objective.remade(changes.get("standardize", False), changes.get("l2"))
        recipe = replace(run.recipe, **{f.name: changes[f.name] for f in fields(Recipe) if f.name in changes})
        return record(objective, changes.get("start", run.path[0]), changes.get("rate", run.rate), recipe)[0]


class Diagnosis:
    def __init__(self, run: Run) -> None:
        self._run, self._verdict = run, verdict_on(run)
        self.cause, _, self.message, _, self.converged_at = self._verdict

    @lazy
    def fixes(self) -> tuple[Fix, ...]:
        """The first is the one to try; there is none for a run that converged."""
        return tuple(Fix(remedy, self._run) for remedy in remedies_for(self._verdict, self._run.sweep))

    @property
    def fix(self) -> Fix | None:
        return self.fixes[0] if self.fixes else None

    def __repr__(self) -> str:
        return f"<{self.cause}. {self.message}>"


@overload
def diagnose(run: Run) -> Diagnosis: ...
@overload
def diagnose(run: Sweep) -> list[Diagnosis]: ...
def diagnose(run: Run | Sweep) -> Diagnosis | list[Diagnosis]:
    """Why the run ended as it did, in one sentence, and what to change. A sweep gets one for each of its runs."""
    if isinstance(run, Run):
        return Diagnosis(run)
    if isinstance(run, Sweep):
        return [Diagnosis(each) for each in run]
    raise InputError("diagnose takes the result of descend or of sweep.")


def remedies_for(verdict: Verdict, runs: Sweep) -> tuple[Remedy, ...]:
    return _ways_out(runs.objective, runs.recipe.sign) if verdict.remedies is None else verdict.remedies


def _ways_out(objective: Objective, sign: int) -> tuple[Remedy, ...]:
    """What to offer when a run leads to no optimum: only what has one to reach."""
    turn, other = _TURN_AND_OTHER[sign]
    if not isinstance(objective, Function):
        return (turn,)
    if has_optimum(objective, sign):
        return (Remedy.move_start, other)
    return (turn, other) if has_optimum(objective, -sign) else (other,)


def _best_lane(runs: Sweep, verdicts: list[Verdict]) -> int:
    """The lane that converges soonest; failing that, the one that ends best with least wrong."""
    faults = {Cause.undefined: 4, Cause.rate_too_high: 3, Cause.unbounded: 2, Cause.not_an_optimum: 2}
    # A start on flat ground is a poor one, but a rate is not to blame for where the ground levels off.
    faults[Cause.flat] = int(np.ptp(runs.rates) == 0)
    heights = np.nan_to_num(runs.recipe.sign * runs.values[:, -1], nan=np.inf)

    def merit(lane: int) -> tuple[float, ...]:
        arrival = verdicts[lane].converged_at
        return faults.get(verdicts[lane].cause, 0), math.inf if arrival is None else arrival, heights[lane]

    return min(range(len(runs)), key=merit)


def _tried(objective: Objective, starts: Array, rates: Any, recipe: Recipe) -> tuple[Array, float, Cause]:
    runs = record(objective, starts, rates, recipe, kept_steps(recipe.steps, 300))
    verdicts = judge(runs)
    best = _best_lane(runs, verdicts)
    return runs.paths[best, 0], float(runs.rates[best]), verdicts[best].cause


def best_rate(objective: Objective, start: Array, recipe: Recipe, low: float, high: float) -> float:
    """The best round rate between two bounds, among as many as a second's work can try."""
    for ladder in (*LADDERS, (1,)):
        rates = round_rates(low, high, ladder) or [round_down(high)]
        if recipe.steps * recipe.work(objective, len(rates)) < _SEARCH_SECONDS:
            break
    return _tried(objective, start, rates, recipe)[1]


def _safe_rate(objective: Objective, start: Array) -> float:
    """1/L, which suits plain descent better than 2/(L + μ) over a run of ordinary length."""
    if isinstance(objective, Regression):
        return 1 / objective.spectrum.L
    with quiet():
        steepness = np.abs(objective.hessian(start)).sum(axis=1).max()
        steepness = np.fmax(steepness, length(objective.gradient(start)) / (1 + length(start)) / 10)
    return float(1 / steepness) if 1e-290 < steepness < np.inf else 1.0


def _fitting_rate(objective: Objective, start: Array, recipe: Recipe) -> float:
    """The middle of the range in which to look for this optimiser's rate."""
    stride = recipe.optimizer.stride
    return _safe_rate(objective, start) if stride is None else (1 + float(length(start))) / 10 / stride


def _other_rate(run: Run, higher: bool) -> Changes:
    objective, start = run.objective, run.path[0]
    guess = _fitting_rate(objective, start, run.recipe)
    if isinstance(objective, Linear) and run.recipe.is_plain:
        return {"rate": round_down(guess)}
    if higher:
        low, high = max(1.5 * run.rate, guess / 1e4), max(1000 * run.rate, 30 * guess)
    else:
        low, high = min(run.rate, guess) / 1e4, min(run.rate / 1.2, 30 * guess)
    return {"rate": best_rate(objective, start, run.recipe, low, high)}


def _momentum(run: Run) -> Changes:
    recipe = replace(run.recipe, optimizer=Momentum())
    rate = best_rate(run.objective, run.path[0], recipe, run.rate / 10, run.rate * 30)
    return {"optimizer": recipe.optimizer, "rate": rate}


def _decay(run: Run) -> Changes:
    """Decay halves the ground that a run covers, so it may need to begin at a higher rate."""
    recipe = replace(run.recipe, schedule=Cosine(warmup=0))
    rate = best_rate(run.objective, run.path[0], recipe, run.rate / 3, run.rate * 3)
    return {"schedule": recipe.schedule, "rate": rate}


def _round_spots(centres: Array, radii: Array) -> Array:
    """Points on rings, with only as many digits as each ring needs."""
    digits = 1 - np.floor(np.log10(radii)).astype(int)
    rings = zip(centres, radii, digits.tolist(), strict=True)
    return np.array([[round(x, n) + 0.0 for x in spot] for c, r, n in rings for spot in (c + r * RING).tolist()])


def _move_start(run: Run) -> Changes:
    """The best of some starts around the old one, the origin and the nearest optimum."""
    function, start, recipe = run.objective, run.path[0], run.recipe
    if not isinstance(function, Function):
        return {"start": (0.0,) * len(start)}
    size = min(max(float(length(start)), 1e-100), 1e100) if start.any() else 1.0
    rings = [(start, share * size) for share in (0.03, 0.3, 1)] + [(np.zeros(2), 0.5), (np.zeros(2), 2.0)]
    if not np.isfinite(run.values[0]):  # the domain may be anywhere
        rings += [(np.zeros(2), 10.0), (start, 3 * size)]
    if len(optima := optima_of(function, recipe.sign)):
        nearest = optima[length(optima - start).argmin()]
        apart = min(float(length(nearest - start)), size) or size
        rings += [(nearest, share * apart) for share in (0.02, 0.1, 0.4)]
    spots = _round_spots(np.array([centre for centre, _ in rings]), np.array([radius for _, radius in rings]))
    if function.of_x_alone:
        spots[:, 1] = start[1]
    spots = np.unique(spots[(spots != start).any(axis=1)], axis=0)
    spots = spots[function.gradient(spots).any(axis=1) | ~function.gradient(spots).any()]
    if (defined := np.isfinite(function.value(spots))).any():
        spots = spots[defined]
    spot, _, cause = _tried(function, spots, run.rate, recipe)
    if cause in (Cause.optimum, Cause.kink) or not (len(optima) or cause == Cause.rate_too_high):
        return {"start": tuple(spot.tolist())}
    # No start does well at this rate, so take one close to the optimum, with a rate that suits it.
    candidates = [spot]
    if len(optima):
        distances = length(spots - nearest)
        candidates = [spots[np.abs(distances - share * apart).argmin()] for share in (0.1, 0.02)]
    for each in candidates:
        guess = _fitting_rate(function, each, recipe)
        rate = best_rate(function, each, recipe, guess / 1000, guess * 30)
        if _tried(function, each, rate, recipe)[2] in (Cause.optimum, Cause.kink):
            break
    return {"start": tuple(each.tolist()), "rate": rate}


def _remade(run: Run, **changes: Any) -> Changes:
    """A change of the problem itself needs a rate that suits the new one."""
    assert isinstance(run.objective, Regression)
    model = run.objective.remade(**changes)
    start = np.zeros(model.size) if "standardize" in changes else run.path[0]
    guess = _safe_rate(model, start) if run.recipe.optimizer.stride is None else run.rate
    moved = {"start": tuple(start.tolist())} if "standardize" in changes else {}
    return changes | moved | {"rate": best_rate(model, start, run.recipe, guess / 10, guess * 30)}


def _penalty(run: Run) -> Changes:
    assert isinstance(run.objective, Regression)
    return _remade(run, l2=round_down(run.objective.scale * max(1, run.objective.rows / 100)))


def _turn_round(run: Run) -> Changes:
    recipe = replace(run.recipe, maximize=not run.recipe.maximize)
    turned = record(run.objective, run.path[0], run.rate, recipe, kept_steps(recipe.steps, 0))[0]
    too_high = diagnose(turned).cause == Cause.rate_too_high
    return {"maximize": recipe.maximize} | (_other_rate(turned, higher=False) if too_high else {})


_CHANGES: dict[Remedy, Callable[[Run], Changes]] = {
    Remedy.lower_rate: lambda run: _other_rate(run, higher=False),
    Remedy.raise_rate: lambda run: _other_rate(run, higher=True),
    Remedy.more_steps: lambda run: {"steps": min(max(5 * run.recipe.steps, 50), MAX_STEPS)},
    Remedy.ascend: _turn_round,
    Remedy.descend: _turn_round,
    Remedy.bowl: lambda run: {"formula": "x^2+y^2", "rate": run.rate if 0.05 <= run.rate < 0.95 else 0.1},
    Remedy.dome: lambda run: {"formula": "-x^2-y^2", "rate": run.rate if 0.05 <= run.rate < 0.95 else 0.1},
    Remedy.move_start: _move_start,
    Remedy.standardize: lambda run: _remade(run, standardize=True),
    Remedy.momentum: _momentum,
    Remedy.penalty: _penalty,
    Remedy.decay: _decay,
    Remedy.all_rows: lambda run: {"batch_size": None, "schedule": Constant()},
}
